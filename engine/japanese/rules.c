#include "engine/japanese/rules.h"

#include "base/array.h"

enum { EM_QUARTERS = 4 };

typedef struct {
  uint32_t first, last;
} Range;

// Defines the tables in rules.h, and cjk_ranges, class_widths and bmp_rules.
#include "japanese-rules.inc"

uint8_t japanese_rule(uint32_t character) {
  return character < COUNT_OF(bmp_rules) ? bmp_rules[character] : 0;
}

bool japanese_is_cjk(uint32_t character) {
  for (size_t index = 0; index < COUNT_OF(cjk_ranges); index++)
    if (character <= cjk_ranges[index].last) return character >= cjk_ranges[index].first;
  return false;
}

bool japanese_is_shared(uint32_t character) {
  return japanese_rules[japanese_rule(character)].class != CLASS_OTHER &&
         !japanese_is_cjk(character);
}

uint32_t japanese_width(uint8_t rule) {
  return class_widths[japanese_rules[rule].class];
}

uint32_t japanese_ink_shift(uint8_t rule) {
  const uint32_t blank = EM_QUARTERS - japanese_width(rule);
  switch (japanese_rules[rule].class) {
  case CLASS_OPEN: return blank;
  case CLASS_MIDDLE: return blank / 2;
  default: return 0;
  }
}
