// Japanese spacing and line-break prohibitions. The build compiles them from japanese-rules.tsv.
#pragma once

#include "base/scaled.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  CLASS_OTHER,
  CLASS_OPEN,
  CLASS_CLOSE,
  CLASS_MIDDLE,
  CLASS_STOP,
  CLASS_DASH,
  CLASS_COUNT
} JapaneseClass;

// What stands between two characters. Those from JOINT_FIRST_OF_TABLE on come from the glue table.
enum {
  JOINT_NONE,
  JOINT_SPACE,
  JOINT_ZERO,
  JOINT_WORD_BREAK, // in a script that has no spaces
  JOINT_KANJI_SKIP,
  JOINT_X_KANJI_SKIP,
  JOINT_FIRST_OF_TABLE,
  JOINT_LIMIT = 16
};

typedef struct {
  int16_t penalty_before, penalty_after;
  uint8_t class; // a JapaneseClass
  bool is_punctuation;
} JapaneseRule;

typedef struct {
  int32_t natural_quarters, shrink_quarters; // of an em
  scaled stretch, shrink;
} JapaneseGlue;

extern const JapaneseRule japanese_rules[];
extern const JapaneseGlue japanese_glues[JOINT_LIMIT];
extern const uint8_t japanese_joints[CLASS_COUNT][CLASS_COUNT];
extern const int32_t japanese_widow_penalty;
extern const uint32_t japanese_widow_length;

// An index into japanese_rules. Rule 0 is that of an ordinary ideograph or Western letter.
uint8_t japanese_rule(uint32_t character);

// Always set by the Japanese rules.
bool japanese_is_cjk(uint32_t character);
// A quote or dash, which is set by them in Japanese text only.
bool japanese_is_shared(uint32_t character);

// In quarters of an em.
uint32_t japanese_width(uint8_t rule);
// How far left a full-width glyph is drawn, so that its ink falls in its half; in quarters too.
uint32_t japanese_ink_shift(uint8_t rule);
