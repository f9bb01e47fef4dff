// A font's storage.
#include "engine/fonts/details.h"

#include <math.h>
#include <stdlib.h>

static const Character unloaded_page[CHARACTER_PAGE];

Font *font_new(FontSet *set, uint32_t id, const char *name, Face *face, scaled size) {
  Font *const font = malloc(sizeof *font);
  struct FontDetails *const details = malloc(sizeof *details);
  Pair(*const pairs)[PAIR_SLOTS] = calloc(PAIR_SLOTS, sizeof *pairs);
  char *const own_name = strdup(name);
  if (!font || !details || !pairs || !own_name) {
    free(font);
    free(details);
    free(pairs);
    free(own_name);
    return NULL;
  }
  *details = (struct FontDetails){.set = set, .face = face, .name = own_name};
  if (face) details->sp_per_unit = (double)size / face->units_per_em;
  memset(font, 0, offsetof(Font, pages));
  font->id = id;
  font->hyphen_character = '-';
  font->size = size;
  font->identity =
      hash_mix(face ? face->identity : hash_bytes(0, name, strlen(name)), (uint64_t)size);
  font->pairs = pairs;
  font->details = details;
  for (size_t page = 0; page < COUNT_OF(font->pages); page++)
    font->pages[page] = (Character *)unloaded_page;
  return set->fonts[id] = font;
}

void font_free(Font *font) {
  if (!font) return;
  struct FontDetails *const details = font->details;
  for (size_t page = 0; page < COUNT_OF(font->pages); page++)
    if (font->pages[page] != unloaded_page) free(font->pages[page]);
  for (size_t index = 0; index < details->extras.count; index++)
    free(details->extras.items[index].spelling);
  free(details->extras.items);
  map_free(&details->extras_numbers);
  map_free(&details->made);
  map_free(&details->pairs);
  map_free(&details->ligatures);
  font_free(details->replaced);
  free(details->name);
  free(details);
  free(font->pairs);
  free(font);
}

scaled font_scale(const Font *font, double units) {
  return scaled_clamp((scaled_sum)floor(units * font->details->sp_per_unit + 0.5));
}

bool font_has_page(const Font *font, uint32_t character) {
  return font->pages[character / CHARACTER_PAGE] != unloaded_page;
}

Character *font_character_record(Font *font, uint32_t character) {
  Character **const page = &font->pages[character / CHARACTER_PAGE];
  if (*page == unloaded_page) {
    Character *const fresh = calloc(CHARACTER_PAGE, sizeof *fresh);
    if (!fresh) {
      font_set_out_of_memory(font->details->set);
      return NULL;
    }
    __atomic_store_n(page, fresh, __ATOMIC_RELEASE);
  }
  return &(*page)[character % CHARACTER_PAGE];
}

static CharacterExtras *find_extras(const Font *font, uint32_t character) {
  const uint32_t number = map_get(&font->details->extras_numbers, character);
  return number ? &font->details->extras.items[number - 1] : NULL;
}

CharacterExtras *font_extras(Font *font, uint32_t character) {
  struct FontDetails *const details = font->details;
  CharacterExtras *const known = find_extras(font, character);
  if (known) return known;
  const size_t index = details->extras.count;
  if (!ARRAY_RESERVE(&details->extras, index + 1) || !details->extras.items ||
      !map_set(&details->extras_numbers, character, (uint32_t)index + 1)) {
    font_set_out_of_memory(details->set);
    return NULL;
  }
  details->extras.items[details->extras.count++] = (CharacterExtras){0};
  return &details->extras.items[index];
}

void font_set_spelling(Font *font, uint32_t character, const uint32_t *text, uint32_t length) {
  CharacterExtras *const extras = font_extras(font, character);
  if (!extras || extras->spelling) return;
  extras->spelling = malloc((length + 1) * sizeof *text);
  if (!extras->spelling) {
    font_set_out_of_memory(font->details->set);
    return;
  }
  if (length) memcpy(extras->spelling, text, length * sizeof *text);
  extras->spelling_length = length;
}

const uint32_t *font_spelling(const Font *font, uint32_t character, uint32_t *length) {
  LOCK_THIS_BLOCK(font->details->set);
  const CharacterExtras *const extras = find_extras(font, character);
  *length = extras ? extras->spelling_length : 0;
  return extras ? extras->spelling : NULL;
}

void font_offset(const Font *font, uint32_t character, scaled *x, scaled *y) {
  LOCK_THIS_BLOCK(font->details->set);
  const CharacterExtras *const extras = find_extras(font, character);
  *x = extras ? extras->x_offset : 0;
  *y = extras ? extras->y_offset : 0;
}

uint8_t font_take_slot(Font *font) {
  uint32_t *const used = &font->details->slots_used;
  return *used + 1 < PAIR_SLOTS ? (uint8_t)++ * used : 0;
}
