// Node types and subtypes, and the values that nodes hold. The numbers are LuaTeX's.
#pragma once

#include "base/scaled.h"

#include <stdbool.h>

// A node's position in its pool: see nodes/layout.h.
typedef uint32_t Node;
enum { NO_NODE = 0, WORD_BYTES = 8 };

typedef enum {
  NODE_HLIST = 0,
  NODE_VLIST = 1,
  NODE_RULE = 2,
  NODE_MARK = 4,
  NODE_BOUNDARY = 6,
  NODE_DISC = 7,
  NODE_WHATSIT = 8,
  NODE_LOCAL_PAR = 9,
  NODE_DIR = 10,
  NODE_MATH = 11,
  NODE_GLUE = 12,
  NODE_KERN = 13,
  NODE_PENALTY = 14,
  NODE_GLYPH = 29,
  NODE_ATTRIBUTE = 38,
  NODE_GLUE_SPEC = 39,
  NODE_ATTRIBUTE_LIST = 40,
  NODE_TEMP = 41,
  NODE_RUN = 50, // only in layouts that hold runs
  NODE_TYPE_COUNT
} NodeType;

enum { GLYPH_UNSET = 0, GLYPH_CHARACTER = 1, GLYPH_LIGATURE = 2, GLYPH_GHOST = 4 };
enum { BOX_UNKNOWN = 0, BOX_LINE = 1, BOX_EXPLICIT = 2, BOX_INDENT = 3 };
enum { RULE_NORMAL = 0, RULE_EMPTY = 3 };
enum { DISC_DISCRETIONARY = 0, DISC_EXPLICIT = 1, DISC_AUTOMATIC = 2, DISC_REGULAR = 3 };
enum { KERN_FONT = 0, KERN_USER = 1, KERN_ACCENT = 2, KERN_ITALIC = 3 };
enum { PENALTY_USER = 0, PENALTY_LINE_BREAK = 1, PENALTY_LINE = 2 };
enum { BOUNDARY_WORD = 3 };
enum { MATH_BEGIN = 0, MATH_END = 1 };
enum {
  GLUE_USER = 0,
  GLUE_LINE_SKIP = 1,
  GLUE_BASELINE_SKIP = 2,
  GLUE_PAR_SKIP = 3,
  GLUE_LEFT_SKIP = 8,
  GLUE_RIGHT_SKIP = 9,
  GLUE_TOP_SKIP = 10,
  GLUE_SPACE = 13,
  GLUE_PAR_FILL_SKIP = 15,
  GLUE_LEADERS = 100,
  GLUE_CENTRED_LEADERS = 101,
  GLUE_EXPANDED_LEADERS = 102,
};
enum {
  WHATSIT_SPECIAL = 3,
  WHATSIT_USER_DEFINED = 8,
  WHATSIT_PDF_LITERAL = 16,
  WHATSIT_PDF_COLOUR_STACK = 28,
  WHATSIT_PDF_SET_MATRIX = 29,
  WHATSIT_PDF_SAVE = 30,
  WHATSIT_PDF_RESTORE = 31,
};

enum { ORDER_NORMAL, ORDER_FI, ORDER_FIL, ORDER_FILL, ORDER_FILLL, ORDER_COUNT };
enum { SIGN_NORMAL, SIGN_STRETCHING, SIGN_SHRINKING };
enum { DIRECTION_TLT, DIRECTION_TRT };

enum {
  INFINITE_PENALTY = 10000,
  RUNNING_DIMENSION = -0x40000000, // a rule's dimension that follows its box
  UNSET_ATTRIBUTE = -0x7FFFFFFF,
};

// A font and a character in 31 bits.
typedef uint32_t GlyphCode;

// What LuaTeX stores with each letter about hyphenating its word.
typedef struct {
  uint16_t language;
  uint8_t left_minimum;
  uint8_t right_minimum : 7;
  bool hyphenates_capitals : 1;
} WordRules;

typedef struct {
  scaled width, stretch, shrink;
  uint8_t stretch_order, shrink_order;
} GlueSpec;

// How a box's glue is set.
typedef struct {
  float ratio;
  uint8_t order, sign;
} GlueSetting;

// The types of a user_defined whatsit's value.
enum {
  USER_LIST = 'a',
  USER_NUMBER = 'd',
  USER_LUA = 'l',
  USER_NODES = 'n',
  USER_STRING = 's',
  USER_TOKENS = 't'
};

// A word or ideograph in a run, and what follows it. The engine gives the numbers their meaning.
typedef struct {
  uint32_t word;
  int16_t penalty;
  uint8_t glue, flags;
} Cell;

// The cells from `first` up to `end` are in use. A run's subtype is its capacity.
typedef struct {
  uint32_t *users; // of the store that its words are in; each run counts as one
  uint32_t first, end;
  Cell cells[];
} Run;
