// Each pair costs a call to the shaper, so a table has only the pairs that the text can form.
#include "bench/luatex/fonts.h"

#include "engine/fonts/definition.h"

#include <stdlib.h>

enum {
  LISTED = 1,
  IN_TEXT = 2,
  PAIRS_WITH_ALL = 4, // a ligature, the hyphen, or ASCII in the main font
};
enum { CHARACTER_FIELD_BITS = 21, LAST_ASCII = 0x7E, IDEOGRAPHIC_COMMA = 0x3001 };

// Plugins may ask for characters of the main font that the text lacks.
static const struct { uint32_t first, last; } always_listed[] = {{0x20, 0x2FFF}, {0xFB00, 0xFB06}};

typedef ARRAY(uint32_t) Characters;

void lua_source_string(Buffer *lua, const char *text) {
  buffer_append_text(lua, "'");
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    if (*at < ' ' || *at == '\'' || *at == '\\')
      buffer_format(lua, "\\%03u", *at);
    else
      buffer_append(lua, at, 1);
  buffer_append_text(lua, "',\n");
}

static uint64_t pair_key(uint32_t font, uint32_t left, uint32_t right) {
  return ((uint64_t)font << CHARACTER_FIELD_BITS | left) << CHARACTER_FIELD_BITS | right;
}

static void mark(FontUse *use, uint32_t font, uint32_t character, uint8_t flags) {
  if (!use->characters[font]) use->characters[font] = calloc(CHARACTER_LIMIT, 1);
  if (use->characters[font])
    use->characters[font][character] |= flags | LISTED;
  else
    use->failed = true;
}

void font_use_note(FontUse *use, const Font *font, uint32_t before, uint32_t character) {
  mark(use, font->id, character, IN_TEXT);
  const bool is_covered =
      font->id == MAIN_FONT && (before <= LAST_ASCII || character <= LAST_ASCII);
  if (before && !is_covered && !font->is_japanese)
    use->failed |= !ARRAY_PUSH(&use->pairs, pair_key(font->id, before, character));
}

static int compare_keys(const void *left, const void *right) {
  const uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
  return (first > second) - (first < second);
}

static bool can_meet(const FontUse *use, uint32_t font, uint32_t left, uint32_t right) {
  const uint8_t *const flags = use->characters[font];
  const uint64_t key = pair_key(font, left, right);
  return (flags[left] | flags[right]) & PAIRS_WITH_ALL ||
         (use->pairs.count &&
          bsearch(&key, use->pairs.items, use->pairs.count, sizeof key, compare_keys));
}

static void add_if_ligature(FontUse *use, Font *font, uint32_t left, uint32_t right,
                            Characters *paired) {
  if (!can_meet(use, font->id, left, right) || !(font_pair(font, left, right) & PAIR_LIGATES))
    return;
  const uint32_t ligature = font_ligature(font, left, right);
  if (!(use->characters[font->id][ligature] & (IN_TEXT | PAIRS_WITH_ALL)))
    use->failed |= !ARRAY_PUSH(paired, ligature);
  mark(use, font->id, ligature, PAIRS_WITH_ALL);
}

// Lists the characters that take part in pairs, with the ligatures that they can form.
static void find_paired(FontUse *use, Font *font, Characters *paired) {
  for (uint32_t character = 0; character < CHARACTER_LIMIT; character++)
    if (use->characters[font->id][character] & (IN_TEXT | PAIRS_WITH_ALL))
      use->failed |= !ARRAY_PUSH(paired, character);
  for (size_t newest = 0; newest < paired->count; newest++)
    for (size_t older = 0; older <= newest; older++) {
      add_if_ligature(use, font, paired->items[newest], paired->items[older], paired);
      add_if_ligature(use, font, paired->items[older], paired->items[newest], paired);
    }
}

static void write_pairs(const FontUse *use, Font *font, uint32_t left, const Characters *paired,
                        Buffer *lua) {
  Buffer kerns = {0}, ligatures = {0};
  for (size_t index = 0; index < paired->count; index++) {
    const uint32_t right = paired->items[index];
    const Pair pair = can_meet(use, font->id, left, right) ? font_pair(font, left, right) : 0;
    if (pair_kern(pair)) buffer_format(&kerns, "[%u]=%d,", right, pair_kern(pair));
    if (pair & PAIR_LIGATES)
      buffer_format(&ligatures, "[%u]={type=0,char=%u},", right, font_ligature(font, left, right));
  }
  if (kerns.length) buffer_format(lua, ",kerns={%s}", kerns.bytes);
  if (ligatures.length) buffer_format(lua, ",ligatures={%s}", ligatures.bytes);
  lua->failed |= kerns.failed || ligatures.failed;
  buffer_free(&kerns);
  buffer_free(&ligatures);
}

static void write_description(const Font *font, Buffer *lua) {
  const FontDescription description = font_describe(font);
  const char *const texts[][2] = {
      {"name", description.name},
      {"filename", description.path},
      {"psname", description.postscript_name},
      {"fullname", description.full_name},
      {"format", description.has_cff_outlines ? "opentype" : "truetype"}};
  buffer_format(lua, "[%u]={", font->id);
  for (size_t index = 0; index < COUNT_OF(texts); index++) {
    buffer_format(lua, "%s=", texts[index][0]);
    lua_source_string(lua, texts[index][1] ? texts[index][1] : "");
  }
  buffer_format(
      lua,
      "is_japanese=%s,units_per_em=%u,size=%d,hyphenchar=%d,parameters={slant=%d,space=%d,"
      "space_stretch=%d,space_shrink=%d,x_height=%d,quad=%d,extra_space=%d},",
      font->is_japanese ? "true" : "false", (unsigned)description.units_per_em, font->size,
      font->hyphen_character, font->slant, font->space, font->space_stretch, font->space_shrink,
      font->x_height, font->quad, font->extra_space);
}

// What a made character stands for.
static void write_spelling(const Font *font, uint32_t character, Buffer *lua) {
  uint32_t length = 0;
  const uint32_t *const text = font_spelling(font, character, &length);
  buffer_append_text(lua, ",unicode={");
  for (uint32_t index = 0; index < length; index++) buffer_format(lua, "%u,", text[index]);
  buffer_append_text(lua, "}");
}

static void write_font(FontUse *use, Font *font, Buffer *lua) {
  Characters paired = {0};
  mark(use, font->id, font->is_japanese ? IDEOGRAPHIC_COMMA : '-', PAIRS_WITH_ALL);
  if (!font->is_japanese) find_paired(use, font, &paired);
  write_description(font, lua);
  buffer_append_text(lua, "characters={\n");
  for (uint32_t character = 0; character < CHARACTER_LIMIT; character++) {
    const uint8_t flags = use->characters[font->id][character];
    const Character *const metrics = flags ? font_character(font, character) : NULL;
    if (!metrics || !(metrics->flags & CHARACTER_EXISTS)) continue;
    buffer_format(lua, "[%u]={index=%u,width=%d,height=%d,depth=%d", character, metrics->glyph,
                  metrics->width, metrics->height, metrics->depth);
    if (character_is_made(character)) write_spelling(font, character, lua);
    if (flags & (IN_TEXT | PAIRS_WITH_ALL)) write_pairs(use, font, character, &paired, lua);
    buffer_append_text(lua, "},\n");
  }
  buffer_append_text(lua, "},in_text={");
  for (uint32_t character = 0; character < CHARACTER_LIMIT; character++)
    if (use->characters[font->id][character] & IN_TEXT) buffer_format(lua, "%u,", character);
  buffer_append_text(lua, "}},\n");
  free(paired.items);
}

void font_use_write(FontUse *use, FontSet *fonts, Buffer *lua) {
  for (size_t range = 0; range < COUNT_OF(always_listed); range++)
    for (uint32_t character = always_listed[range].first; character <= always_listed[range].last;
         character++)
      mark(use, MAIN_FONT, character, character <= LAST_ASCII ? PAIRS_WITH_ALL : 0);
  if (use->pairs.count)
    qsort(use->pairs.items, use->pairs.count, sizeof *use->pairs.items, compare_keys);
  buffer_append_text(lua, "{\n");
  for (uint32_t id = MAIN_FONT; id < FONT_LIMIT; id++)
    if (use->characters[id]) write_font(use, fonts->fonts[id], lua);
  buffer_append_text(lua, "}");
  lua->failed |= use->failed;
}

void font_use_free(FontUse *use) {
  for (size_t id = 0; id < FONT_LIMIT; id++) free(use->characters[id]);
  free(use->pairs.items);
}
