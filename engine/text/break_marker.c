#include "engine/text/break_marker.h"

#include "engine/japanese/rules.h"
#include "engine/text/lines.h"
#include "engine/text/word_finder.h"

#include <string.h>
#include <utf8proc.h>

// What happens to a character, kept at its first byte.
enum { EDIT_NONE, EDIT_BREAK_BEFORE, EDIT_TIE_BEFORE, EDIT_DROP };

static uint32_t character_at(const char *at) {
  return utf8_next(&at);
}

// TeX's rules, or the Japanese ones, decide beside it.
static bool has_own_rules(uint32_t character) {
  return character == ' ' || character == NO_BREAK_SPACE || character == ZERO_WIDTH_SPACE ||
         character == SOFT_HYPHEN || character == '-' || japanese_is_cjk(character);
}

// ICU has no dictionary for some scripts, whose lines then break between syllables. Nor does it
// break after an Ethiopic stop that no space follows.
static bool parts_without_icu(const WordFinder *words, uint32_t before, uint32_t after) {
  enum { VIRAMA_CLASS = 9 };
  const Spacing spacing = spacing_of(before);
  if (spacing == SPACING_NONE || spacing == SPACING_WORDS ||
      utf8proc_category((int32_t)after) != UTF8PROC_CATEGORY_LO)
    return false;
  const utf8proc_property_t *const property = utf8proc_get_property((int32_t)before);
  if (spacing == SPACING_SIGNS) return before >= 0x1362 && before <= 0x1368;
  return property->combining_class != VIRAMA_CLASS && !word_finder_is_prefix(words, before);
}

static bool find_breaks(BreakMarker *marker, const Paragraph *paragraph, Error *error) {
  if (!marker->words) marker->words = word_finder_new(error);
  if (!marker->words ||
      !word_finder_start(marker->words, paragraph->bytes, paragraph->length, error))
    return false;
  size_t next_break = 0;
  uint32_t before = ' ';
  for (const char *at = paragraph->bytes; at < paragraph->bytes + paragraph->length;) {
    const size_t offset = (size_t)(at - paragraph->bytes);
    const uint32_t after = utf8_next(&at);
    while (next_break < offset) next_break = word_finder_next(marker->words);
    const bool parts = next_break == offset ? spacing_of(before) || spacing_of(after)
                                            : parts_without_icu(marker->words, before, after);
    if (parts && !has_own_rules(before) && !has_own_rules(after) && !is_combining(after))
      marker->edits.bytes[offset] = EDIT_BREAK_BEFORE;
    before = after;
  }
  return true;
}

// No line breaks at the glue that follows a tie.
static void tie_loose_marks(BreakMarker *marker, const Paragraph *paragraph) {
  const char *const start = paragraph->bytes, *const end = start + paragraph->length;
  for (const char *mark = start; (mark = next_loose_mark(start, mark, end)); utf8_next(&mark)) {
    const char *tied = mark;
    bool needs_tie = character_at(utf8_previous(mark)) != SOFT_HYPHEN;
    for (const char *at = mark; at > start; tied = at) {
      const uint32_t character = character_at(at = utf8_previous(at));
      if (character == SOFT_HYPHEN) {
        marker->edits.bytes[at - start] = EDIT_DROP;
        continue;
      }
      needs_tie |= breaks_before_mark(character, character_at(mark));
      if (character != ' ' && character != ZERO_WIDTH_SPACE && character != NO_BREAK_SPACE) break;
    }
    while (marker->edits.bytes[tied - start] == EDIT_DROP) utf8_next(&tied);
    if (needs_tie) marker->edits.bytes[tied - start] = EDIT_TIE_BEFORE;
  }
}

bool break_marker_read(BreakMarker *marker, const Paragraph *paragraph, Error *error) {
  marker->bytes = paragraph->bytes;
  char *const edits = buffer_room(&marker->edits, paragraph->length);
  if (!edits) return error_out_of_memory(error);
  memset(edits, EDIT_NONE, paragraph->length);
  if (paragraph->flags & PARAGRAPH_HAS_LOOSE_MARK) tie_loose_marks(marker, paragraph);
  return !(paragraph->flags & PARAGRAPH_HAS_UNSPACED) || find_breaks(marker, paragraph, error);
}

bool break_marker_apply(BreakMarker *marker, const char **start, const char **end, Error *error) {
  Buffer *const marked = &marker->marked;
  buffer_clear(marked);
  const char *copied = *start;
  for (const char *at = copied; at < *end; at++) {
    const char edit = marker->edits.bytes[at - marker->bytes];
    if (edit == EDIT_NONE) continue;
    buffer_append(marked, copied, (size_t)(at - copied));
    copied = at;
    if (edit == EDIT_DROP)
      utf8_next(&copied);
    else
      buffer_append_character(marked, edit == EDIT_TIE_BEFORE ? TIE_MARKER : WORD_BREAK_MARKER);
  }
  buffer_append(marked, copied, (size_t)(*end - copied));
  if (!pad_text(marked, error)) return false;
  *start = marked->bytes;
  *end = marked->bytes + marked->length;
  return true;
}

void break_marker_free(BreakMarker *marker) {
  word_finder_free(marker->words);
  buffer_free(&marker->edits);
  buffer_free(&marker->marked);
  *marker = (BreakMarker){0};
}
