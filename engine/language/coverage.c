#include "engine/language/coverage.h"

#include "base/utf8.h"
#include "engine/japanese/rules.h"
#include "engine/language/letters.h"

#include <hb.h>

enum { SAMPLES = 64, SAMPLE_BYTES = 64, NOTABLE_SHARE = 5 }; // a fifth of the letters

typedef struct {
  hb_script_t script;
  const char *name, *advice;
} Script;

// The last row stands for all others.
static const Script scripts[] = {
    {HB_SCRIPT_LATIN, "Latin", "; choose others with --lang"},
    {HB_SCRIPT_CYRILLIC, "Cyrillic", "; choose others with --lang, such as --lang ru"},
    {HB_SCRIPT_GREEK, "Greek", "; choose others with --lang el"},
    {HB_SCRIPT_DEVANAGARI, "Devanagari", "; choose others with --lang, such as --lang hi"},
    {HB_SCRIPT_ARABIC, "Arabic", ", as is usual"},
    {HB_SCRIPT_HEBREW, "Hebrew", ", as is usual"},
    {HB_SCRIPT_HANGUL, "Hangul", ", as is usual"},
    {HB_SCRIPT_THAI, "Thai", ", as is usual"},
    {HB_SCRIPT_LAO, "Lao", ", as is usual"},
    {HB_SCRIPT_KHMER, "Khmer", ", as is usual"},
    {HB_SCRIPT_MYANMAR, "Myanmar", ", as is usual"},
    {HB_SCRIPT_TIBETAN, "Tibetan", ", as is usual"},
    {HB_SCRIPT_ETHIOPIC, "Ethiopic", ", as is usual"},
    {HB_SCRIPT_UNKNOWN, "other", "; choose others with --lang"},
};

typedef struct {
  size_t letters, uncovered[COUNT_OF(scripts)];
} Tally;

static size_t script_index(uint32_t letter) {
  const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), letter);
  size_t index = 0;
  while (index + 1 < COUNT_OF(scripts) && scripts[index].script != script) index++;
  return index;
}

static void count_sample(const Patterns *patterns, const char *at, const char *end, Tally *tally) {
  if (end - at > SAMPLE_BYTES) end = at + SAMPLE_BYTES;
  while (at < end && (*at & 0xC0) == 0x80) at++;
  while (at < end) {
    const uint32_t character = utf8_next(&at);
    const uint32_t letter = letter_lower_case(character);
    tally->letters += letter || japanese_is_cjk(character);
    if (letter && !automaton_has_letter(patterns->automaton, letter))
      tally->uncovered[script_index(letter)]++;
  }
}

// Spread evenly over the text's bytes, whatever the lengths of its paragraphs.
static Tally count_letters(const Patterns *patterns, const Text *text) {
  Tally tally = {0};
  const size_t stride =
      text->length / SAMPLES > SAMPLE_BYTES ? text->length / SAMPLES : SAMPLE_BYTES;
  const Paragraph source = {text->bytes, (uint32_t)text->length, 0};
  const Paragraph *part = text->paragraph_count ? text->paragraphs : &source;
  const Paragraph *const end = part + (text->paragraph_count ? text->paragraph_count : 1);
  for (size_t offset = 0; part < end; offset -= part++->length)
    for (; offset < part->length; offset += stride)
      count_sample(patterns, part->bytes + offset, part->bytes + part->length, &tally);
  return tally;
}

bool patterns_cover_text(const Patterns *patterns, const Text *text, Error *warning) {
  const Tally tally = count_letters(patterns, text);
  for (size_t index = 0; index < COUNT_OF(scripts); index++)
    if (tally.uncovered[index] * NOTABLE_SHARE > tally.letters)
      return error_set(warning,
                       "the hyphenation patterns do not cover the %s script of %s, so "
                       "those words are not hyphenated%s",
                       scripts[index].name, text->name, scripts[index].advice);
  return true;
}
