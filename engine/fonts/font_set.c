#include "base/utf8.h"
#include "engine/fonts/details.h"
#include "engine/fonts/finder.h"
#include "engine/fonts/turns.h"
#include "engine/japanese/rules.h"

#include <stdlib.h>
#include <unistd.h>

enum { NO_FALLBACK = FONT_LIMIT, MISSING_NAMED = 8 };

typedef struct {
  const char *name, *package;
  const char *usual_path; // tried first: fontconfig takes longer to start than all the rest
} DefaultFont;

static const DefaultFont default_font = {
    "LMRoman10-Regular", "fonts-lmodern",
    "/usr/share/texmf/fonts/opentype/public/lm/lmroman10-regular.otf"};
static const DefaultFont default_cjk_font = {
    "IPAexMincho", "fonts-ipaexfont-mincho",
    "/usr/share/fonts/opentype/ipaexfont-mincho/ipaexm.ttf"};

void font_set_fail(FontSet *set, const Error *error) {
  LOCK_THIS_BLOCK(set);
  if (!set->details->failed) set->details->error = *error;
  set->details->failed = true;
}

void font_set_out_of_memory(FontSet *set) {
  Error error;
  error_out_of_memory(&error);
  font_set_fail(set, &error);
}

bool font_set_check(const FontSet *set, Error *error) {
  LOCK_THIS_BLOCK(set);
  if (set->details->failed) *error = set->details->error;
  return !set->details->failed;
}

Face *font_set_face(FontSet *set, const char *path, uint32_t index, Error *error) {
  for (Face *face = set->details->faces; face; face = face->next)
    if (face->index == index && !strcmp(face->path, path)) return face;
  Face *const face = face_open(path, index, error);
  if (!face) return NULL;
  face->next = set->details->faces;
  return set->details->faces = face;
}

// The set's font for a face, made on first use.
static Font *font_of_face(FontSet *set, Face *face, scaled size, bool is_japanese, Error *error) {
  for (uint32_t id = MAIN_FONT; id < FONT_LIMIT; id++) {
    Font *const font = set->fonts[id];
    if (font->details->face == face && font->is_japanese == is_japanese &&
        !font->details->is_defined)
      return font;
  }
  const uint32_t id = font_set_next_id(set, false);
  Font *const font = id ? font_new(set, id, face->postscript_name, face, size) : NULL;
  if (!font) {
    id ? error_out_of_memory(error) : error_set(error, "more than %d fonts", FONT_LIMIT - 1);
    return NULL;
  }
  font->is_japanese = is_japanese;
  font->identity = hash_mix(font->identity, is_japanese);
  font_read_parameters(font);
  return font;
}

static Font *open_named(FontSet *set, const char *name, const DefaultFont *otherwise, scaled size,
                        Error *error) {
  const bool is_usual = !name && access(otherwise->usual_path, R_OK) == 0;
  Face *const face = is_usual
                         ? font_set_face(set, otherwise->usual_path, 0, error)
                         : finder_open(set->details->finder, name ? name : otherwise->name, error);
  if (!face && !name && !is_usual)
    error_set(error, "the font %s is not installed (Debian's package is %s)", otherwise->name,
              otherwise->package);
  return face ? font_of_face(set, face, size, otherwise == &default_cjk_font, error) : NULL;
}

static bool open_first_fonts(FontSet *set, const FontOptions *options, Error *error) {
  struct FontSetDetails *const details = set->details = calloc(1, sizeof *details);
  if (!details) return error_out_of_memory(error);
  details->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  details->finder = finder_new(set);
  details->missing = hb_set_create();
  details->fallback_ids = calloc(UNICODE_LIMIT, sizeof *details->fallback_ids);
  if (!details->finder || !details->fallback_ids || !font_new(set, NULL_FONT, "nullfont", NULL, 0))
    return error_out_of_memory(error);
  for (uint32_t id = MAIN_FONT; id < FONT_LIMIT; id++) set->fonts[id] = set->fonts[NULL_FONT];
  if (!open_named(set, options->font, &default_font, options->size, error)) return false;
  // One that the user names is checked at once, whatever the text.
  if (options->cjk_font) {
    details->japanese = open_named(set, options->cjk_font, &default_cjk_font, options->size, error);
    return details->japanese != NULL;
  }
  if (options->text_has_cjk) font_set_japanese(set);
  return font_set_check(set, error);
}

FontSet *font_set_open(const FontOptions *options, Error *error) {
  FontSet *const set = calloc(1, sizeof *set);
  if (set ? open_first_fonts(set, options, error) : error_out_of_memory(error)) return set;
  font_set_free(set);
  return NULL;
}

void font_set_free(FontSet *set) {
  if (!set) return;
  for (uint32_t id = MAIN_FONT; id < FONT_LIMIT; id++)
    if (set->fonts[id] != set->fonts[NULL_FONT]) font_free(set->fonts[id]);
  font_free(set->fonts[NULL_FONT]);
  struct FontSetDetails *const details = set->details;
  free(set);
  if (!details) return;
  for (Face *face = details->faces, *next = NULL; face; face = next) {
    next = face->next;
    face_free(face);
  }
  finder_free(details->finder);
  hb_set_destroy(details->missing);
  map_free(&details->usual_fonts);
  free(details->fallback_ids);
  free(details);
}

static Font *open_japanese(FontSet *set, Error *error) {
  enum { IDEOGRAPH_ONE = 0x4E00 };
  struct FontSetDetails *const details = set->details;
  if (details->japanese) return details->japanese;
  const Font *const main_font = set->fonts[MAIN_FONT];
  // A main font with ideographs of its own was chosen for them.
  details->japanese =
      face_glyph(main_font->details->face, IDEOGRAPH_ONE)
          ? font_of_face(set, main_font->details->face, main_font->size, true, error)
          : open_named(set, NULL, &default_cjk_font, main_font->size, error);
  return details->japanese;
}

Font *font_set_japanese(FontSet *set) {
  if (LIKELY(set->details->japanese)) return set->details->japanese;
  font_turns_await();
  LOCK_THIS_BLOCK(set);
  Error error;
  if (open_japanese(set, &error)) return set->details->japanese;
  font_set_fail(set, &error);
  set->details->japanese = set->fonts[NULL_FONT];
  return set->fonts[NULL_FONT];
}

static bool has(Font *font, uint32_t character) {
  return font_character(font, character)->flags & CHARACTER_EXISTS;
}

// Doubled marks, circled numbers, rules and shapes: East Asian texts use them, so they should
// match.
static bool is_east_asian_symbol(uint32_t character) {
  return character == 0x203B || character == 0x203C ||
         (character >= 0x2047 && character <= 0x2049) ||
         (character >= 0x2460 && character <= 0x2606);
}

// A font that is damaged or absent, and that the user did not ask for, is no reason to stop.
static Face *fallback_face(FontSet *set, uint32_t character) {
  Error error;
  const Font *const japanese = is_east_asian_symbol(character) ? open_japanese(set, &error) : NULL;
  if (japanese && japanese->id && face_glyph(japanese->details->face, character))
    return japanese->details->face;
  return finder_fallback(set->details->finder, character);
}

static uint16_t find_fallback(FontSet *set, uint32_t character) {
  Error error;
  Face *const face = fallback_face(set, character);
  if (!face) return NO_FALLBACK;
  Font *const font =
      font_of_face(set, face, set->fonts[MAIN_FONT]->size, japanese_is_cjk(character), &error);
  if (!font) font_set_fail(set, &error);
  return font && has(font, character) ? (uint16_t)font->id : NO_FALLBACK;
}

static void note_missing(FontSet *set, uint32_t character) {
  LOCK_THIS_BLOCK(set);
  hb_set_add(set->details->missing, character);
}

static Font *fall_back(FontSet *set, Font *font, uint32_t character) {
  _Atomic(uint16_t) *const known = &set->details->fallback_ids[character];
  if (UNLIKELY(!*known)) {
    font_turns_await();
    LOCK_THIS_BLOCK(set);
    if (!*known) *known = find_fallback(set, character);
    if (*known == NO_FALLBACK && !has(font, character)) note_missing(set, character);
  }
  const uint16_t id = *known;
  return id == NO_FALLBACK ? font : set->fonts[id & FALLBACK_ID_MASK];
}

Font *font_set_choose(FontSet *set, Font *font, uint32_t character, bool japanese_text) {
  if (character >= UNICODE_LIMIT) return font;
  if (japanese_text && japanese_is_shared(character) && has(font_set_japanese(set), character))
    return font_set_japanese(set);
  if (font_sets(font, character)) return font;
  if (japanese_is_cjk(character)) {
    Font *const japanese = font_set_japanese(set);
    return has(japanese, character) ? japanese : fall_back(set, japanese, character);
  }
  if (font->is_japanese) return font_set_choose(set, set->fonts[MAIN_FONT], character, false);
  if (!font->details->is_defined && font->id != NULL_FONT) return fall_back(set, font, character);
  if (character_kind(character) & CHARACTER_PLAIN) note_missing(set, character);
  return font;
}

static size_t count_among(const hb_set_t *characters, const char *bytes, size_t length) {
  size_t count = 0;
  for (const char *at = bytes; at < bytes + length;)
    count += hb_set_has(characters, utf8_next(&at)) != 0;
  return count;
}

bool font_set_describe_missing(const FontSet *set, const Text *text, Buffer *warning) {
  const hb_set_t *const missing = set->details->missing;
  const unsigned count = hb_set_get_population(missing);
  if (!count) return false;
  size_t uses = text->format == FORMAT_TEX ? count_among(missing, text->bytes, text->length) : 0;
  for (size_t index = 0; index < text->paragraph_count; index++)
    uses += count_among(missing, text->paragraphs[index].bytes, text->paragraphs[index].length);
  // A macro or a plugin can make characters that the text does not hold.
  if (uses < count) uses = count;
  buffer_format(warning, "no font has %zu character%s of the text", uses, uses == 1 ? "" : "s");
  if (uses > count) buffer_format(warning, " (%u distinct)", count);
  hb_codepoint_t character = HB_SET_VALUE_INVALID;
  for (unsigned named = 0; named < MISSING_NAMED && hb_set_next(missing, &character); named++)
    buffer_format(warning, "%s U+%04X", named ? "," : ":", character);
  if (count > MISSING_NAMED) buffer_format(warning, " and %u more", count - MISSING_NAMED);
  return true;
}

uint32_t font_set_next_id(FontSet *set, bool reserve) {
  for (uint32_t id = set->details->reserved_ids + 1; id < FONT_LIMIT; id++) {
    if (set->fonts[id]->id) continue;
    if (reserve) set->details->reserved_ids = id;
    return id;
  }
  return 0;
}

void font_set_forget_defined(FontSet *set) {
  LOCK_THIS_BLOCK(set);
  for (uint32_t id = MAIN_FONT; id < FONT_LIMIT; id++) {
    if (!set->fonts[id]->details->is_defined) continue;
    font_free(set->fonts[id]);
    set->fonts[id] = set->fonts[NULL_FONT];
  }
  set->details->reserved_ids = 0;
}
