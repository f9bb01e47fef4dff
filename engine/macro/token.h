// Tokens, and what they can mean.
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

// X(enumerator, name); those from COMMAND_CSNAME on are expanded.
#define PRIMITIVES(X)                                                                              \
  X(COMMAND_RELAX, "relax")                                                                        \
  X(COMMAND_PAR, "par")                                                                            \
  X(COMMAND_BYE, "bye")                                                                            \
  X(COMMAND_HBOX, "hbox")                                                                          \
  X(COMMAND_HSKIP, "hskip")                                                                        \
  X(COMMAND_KERN, "kern")                                                                          \
  X(COMMAND_PENALTY, "penalty")                                                                    \
  X(COMMAND_HYPHEN, "-")                                                                           \
  X(COMMAND_MESSAGE, "message")                                                                    \
  X(COMMAND_ENDCSNAME, "endcsname")                                                                \
  X(COMMAND_GLOBAL, "global")                                                                      \
  X(COMMAND_DEF, "def")                                                                            \
  X(COMMAND_GDEF, "gdef")                                                                          \
  X(COMMAND_EDEF, "edef")                                                                          \
  X(COMMAND_LET, "let")                                                                            \
  X(COMMAND_COUNTDEF, "countdef")                                                                  \
  X(COMMAND_INTEGERDEF, "integerdef")                                                              \
  X(COMMAND_ADVANCE, "advance")                                                                    \
  X(COMMAND_ADVANCEBY, "advanceby")                                                                \
  X(COMMAND_COUNT, "count")                                                                        \
  X(COMMAND_ATTRIBUTE, "attribute")                                                                \
  X(COMMAND_LANGUAGE, "language")

#define EXPANDABLE_PRIMITIVES(X)                                                                   \
  X(COMMAND_CSNAME, "csname")                                                                      \
  X(COMMAND_EXPANDAFTER, "expandafter")                                                            \
  X(COMMAND_THE, "the")                                                                            \
  X(COMMAND_NUMBER, "number")                                                                      \
  X(COMMAND_DIRECTLUA, "directlua")                                                                \
  X(COMMAND_IFNUM, "ifnum")                                                                        \
  X(COMMAND_IFX, "ifx")                                                                            \
  X(COMMAND_ELSE, "else")                                                                          \
  X(COMMAND_FI, "fi")

#define AS_COMMAND(enumerator, name) enumerator,

// A character's command is its category.
typedef enum {
  CATEGORY_OTHER,
  CATEGORY_LETTER,
  CATEGORY_SPACE,
  CATEGORY_BEGIN_GROUP,
  CATEGORY_END_GROUP,
  CATEGORY_PARAMETER,
  CATEGORY_MATH, // $ ^ _ and &, which only a macro's text may hold
  CATEGORY_END_OF_FILE,
  CATEGORY_MATCH,    // where a macro's pattern takes an argument
  CATEGORY_ARGUMENT, // where its body uses one; the character is its index
  CATEGORY_NAME,     // the tokens from here on are control sequences
  COMMAND_TIE,
  PRIMITIVES(AS_COMMAND) COMMAND_REGISTER, // made by \countdef; the value is the register
  COMMAND_INTEGER,                         // made by \integerdef
  EXPANDABLE_PRIMITIVES(AS_COMMAND) COMMAND_UNDEFINED,
  COMMAND_MACRO, // the value is its index

  FIRST_ASSIGNMENT = COMMAND_GLOBAL,
  FIRST_VARIABLE = COMMAND_COUNT,
  FIRST_EXPANDABLE = COMMAND_CSNAME,
} Command;

typedef struct {
  uint8_t command;
  uint16_t level; // of the group that set it; 0 outside all groups, and for a global setting
  int32_t value;
} Meaning;

// A category and a character, or FIRST_NAME plus the index of a control sequence.
typedef uint32_t Token;

enum { CATEGORY_SHIFT = 21 };
#define TOKEN(category, character) ((Token)(category) << CATEGORY_SHIFT | (Token)(character))

enum {
  SPACE_TOKEN = TOKEN(CATEGORY_SPACE, ' '),
  BEGIN_GROUP_TOKEN = TOKEN(CATEGORY_BEGIN_GROUP, '{'),
  END_GROUP_TOKEN = TOKEN(CATEGORY_END_GROUP, '}'),
  END_OF_FILE_TOKEN = TOKEN(CATEGORY_END_OF_FILE, 0),
  MATCH_TOKEN = TOKEN(CATEGORY_MATCH, 0),
  FIRST_NAME = TOKEN(CATEGORY_NAME, 0),
  // Two that no \csname can reach, and then the primitives in their order.
  TIE_TOKEN = FIRST_NAME,
  FROZEN_RELAX_TOKEN,
  PAR_TOKEN = FROZEN_RELAX_TOKEN + 1 + COMMAND_PAR - COMMAND_RELAX,
};

ALWAYS_INLINE Command token_category(Token token) {
  return (Command)(token >> CATEGORY_SHIFT);
}

ALWAYS_INLINE uint32_t token_character(Token token) {
  return token & ((1U << CATEGORY_SHIFT) - 1);
}

ALWAYS_INLINE bool token_is_name(Token token) {
  return token >= FIRST_NAME;
}

// The token of an ordinary character is the character itself.
_Static_assert(CATEGORY_OTHER == 0, "digits and signs are compared as characters");
