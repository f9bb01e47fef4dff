#include "engine/language/letters.h"

#include "engine/japanese/rules.h"

#include <utf8proc.h>

uint32_t letter_lower_case(uint32_t character) {
  if (character > INT32_MAX || japanese_is_cjk(character)) return 0;
  const uint32_t lower = (uint32_t)utf8proc_tolower((int32_t)character);
  const utf8proc_category_t category = utf8proc_category((int32_t)character);
  const bool is_letter_or_mark =
      category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
  // Roman numerals and circled capitals are no letters, yet have a lower case.
  return is_letter_or_mark || lower != character ? lower : 0;
}
