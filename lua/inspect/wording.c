#include "lua/inspect/wording.h"

#include "base/array.h"

enum { LAST_OF_UNICODE = 0x10FFFF };

const char *disc_part_name(uint32_t part) {
  static const char *const names[] = {"pre", "post", "replace"};
  return names[part];
}

static bool is_printable(uint32_t character) {
  return (character >= ' ' && character < 0x7F) || (character >= 0xA0 && character < 0xD800) ||
         (character >= 0xE000 && character <= LAST_OF_UNICODE);
}

void describe_node(const char *kind, uint32_t character, Buffer *text) {
  buffer_append_text(text, kind);
  if (!is_printable(character)) return;
  buffer_append_text(text, " '");
  buffer_append_character(text, character);
  buffer_append_text(text, "'");
}

static bool has_enough(const Speller *speller) {
  return speller->is_found && speller->count >= speller->place + CONTEXT_CHARACTERS;
}

bool speller_meets(Speller *speller, uint32_t node) {
  if (!node || !speller->steps_left || has_enough(speller)) return false;
  speller->steps_left--;
  if (node == speller->wanted && !speller->is_found) {
    speller->is_found = true;
    speller->place = speller->count;
  }
  return true;
}

void speller_add(Speller *speller, uint32_t character) {
  uint32_t *const ring = speller->characters;
  const size_t size = COUNT_OF(speller->characters);
  const bool follows_space = !speller->count || ring[(speller->count - 1) % size] == ' ';
  if (!has_enough(speller) && !(character == ' ' && follows_space))
    ring[speller->count++ % size] = is_printable(character) ? character : '?';
}

bool speller_write(const Speller *speller, Buffer *words) {
  if (!speller->is_found || !speller->count) return false;
  const size_t first =
      speller->place > CONTEXT_CHARACTERS ? speller->place - CONTEXT_CHARACTERS : 0;
  for (size_t index = first; index <= speller->count; index++) {
    if (index == speller->place) buffer_append_text(words, HERE);
    if (index < speller->count)
      buffer_append_character(words, speller->characters[index % COUNT_OF(speller->characters)]);
  }
  return true;
}
