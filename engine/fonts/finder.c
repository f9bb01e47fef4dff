#include "engine/fonts/finder.h"

#include "base/array.h"
#include "engine/japanese/rules.h"

#include <fontconfig/fontconfig.h>
#include <hb.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef enum { RANKING_WESTERN, RANKING_CJK, RANKING_COUNT } Ranking;

// The language is stated so that the user's locale does not change the pages.
static const char *const ranking_patterns[RANKING_COUNT] = {"serif:lang=en", "serif:lang=ja"};

struct Finder {
  FcConfig *config;
  FcFontSet *rankings[RANKING_COUNT];
};

Finder *finder_new(void) {
  return calloc(1, sizeof(Finder));
}

void finder_free(Finder *finder) {
  if (!finder) return;
  for (size_t index = 0; index < RANKING_COUNT; index++)
    if (finder->rankings[index]) FcFontSetDestroy(finder->rankings[index]);
  if (finder->config) FcConfigDestroy(finder->config);
  free(finder);
}

static FcConfig *configuration(Finder *finder) {
  if (!finder->config) finder->config = FcInitLoadConfigAndFonts();
  return finder->config;
}

static const char *text_of(const FcPattern *font, const char *property, int index) {
  FcChar8 *text = NULL;
  return FcPatternGetString(font, property, index, &text) == FcResultMatch ? (char *)text : NULL;
}

static int number_of(const FcPattern *font, const char *property, int otherwise) {
  int number = 0;
  return FcPatternGetInteger(font, property, 0, &number) == FcResultMatch ? number : otherwise;
}

// Leaves out Type 1 and bitmap fonts, and the named instances of variable ones.
static bool is_usable(const FcPattern *font) {
  const char *const format = text_of(font, FC_FONTFORMAT, 0);
  FcBool has_outlines = FcFalse, has_colour = FcFalse;
  FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
  FcPatternGetBool(font, FC_COLOR, 0, &has_colour);
  return format && (!strcmp(format, "TrueType") || !strcmp(format, "CFF")) && has_outlines &&
         !has_colour && text_of(font, FC_FILE, 0) && number_of(font, FC_INDEX, 0) <= UINT16_MAX;
}

static bool locate(const FcPattern *font, FontLocation *location) {
  buffer_append_text(&location->path, text_of(font, FC_FILE, 0));
  location->index = (uint32_t)number_of(font, FC_INDEX, 0);
  return !location->path.failed;
}

// As fontconfig compares families: case and blanks aside.
static bool same_name(const char *left, const char *right) {
  for (;; left++, right++) {
    left += strspn(left, " ");
    right += strspn(right, " ");
    if (strncasecmp(left, right, 1) != 0) return false;
    if (!*left) return true;
  }
}

static bool is_named(const FcPattern *font, const char *name) {
  static const char *const properties[] = {FC_FAMILY, FC_FULLNAME, FC_POSTSCRIPT_NAME};
  for (size_t property = 0; property < COUNT_OF(properties); property++) {
    const char *text = NULL;
    for (int index = 0; (text = text_of(font, properties[property], index)); index++)
      if (same_name(text, name)) return true;
  }
  const char *const slash = strrchr(text_of(font, FC_FILE, 0), '/');
  return slash && !strcmp(slash + 1, name);
}

// How far a face is from its family's upright, regular one for 10pt text.
static int distance_from_regular(const FcPattern *font) {
  const char *const style = text_of(font, FC_STYLE, 0);
  const long design_size = style ? strtol(style, NULL, 10) : 0;
  return 100 * (abs(number_of(font, FC_WEIGHT, FC_WEIGHT_REGULAR) - FC_WEIGHT_REGULAR) +
                abs(number_of(font, FC_WIDTH, FC_WIDTH_NORMAL) - FC_WIDTH_NORMAL) +
                number_of(font, FC_SLANT, FC_SLANT_ROMAN)) +
         (design_size > 0 && design_size < 100 ? abs((int)design_size - 10) : 0);
}

static bool is_better(const FcPattern *font, const FcPattern *best) {
  const int difference = distance_from_regular(font) - distance_from_regular(best);
  return difference ? difference < 0
                    : strcmp(text_of(font, FC_FILE, 0), text_of(best, FC_FILE, 0)) < 0;
}

// FcFontMatch would answer with a substitute, so the fonts are searched by name.
static bool locate_installed(Finder *finder, const char *name, FontLocation *location,
                             Error *error) {
  if (!configuration(finder)) return error_set(error, "fontconfig cannot load its settings");
  const FcFontSet *const fonts = FcConfigGetFonts(finder->config, FcSetSystem);
  const FcPattern *best = NULL;
  for (int index = 0; fonts && index < fonts->nfont; index++) {
    const FcPattern *const font = fonts->fonts[index];
    if (is_usable(font) && is_named(font, name) && (!best || is_better(font, best))) best = font;
  }
  if (!best)
    return error_set(error, "no font file or installed OpenType font is named \"%s\"", name);
  return locate(best, location) || error_out_of_memory(error);
}

bool finder_locate(Finder *finder, const char *name, FontLocation *location, Error *error) {
  const char *const colon = strrchr(name, ':');
  const size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
  const bool has_index = digits && digits < 6 && !colon[1 + digits] && access(name, F_OK) != 0;
  buffer_append(&location->path, name, has_index ? (size_t)(colon - name) : strlen(name));
  location->index = has_index ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
  if (location->path.failed) return error_out_of_memory(error);
  if (strchr(name, '/') || access(location->path.bytes, F_OK) == 0) return true;
  buffer_clear(&location->path);
  return locate_installed(finder, name, location, error);
}

static const FcFontSet *ranked_fonts(Finder *finder, Ranking ranking) {
  if (finder->rankings[ranking] || !configuration(finder)) return finder->rankings[ranking];
  FcPattern *const pattern = FcNameParse((const FcChar8 *)ranking_patterns[ranking]);
  if (!pattern) return NULL;
  FcConfigSubstitute(finder->config, pattern, FcMatchPattern);
  FcDefaultSubstitute(pattern);
  FcResult result = FcResultMatch;
  finder->rankings[ranking] = FcFontSort(finder->config, pattern, FcFalse, NULL, &result);
  FcPatternDestroy(pattern);
  return finder->rankings[ranking];
}

static bool is_korean(uint32_t character) {
  return hb_unicode_script(hb_unicode_funcs_get_default(), character) == HB_SCRIPT_HANGUL;
}

// Letters join, and take their marks, only within one font. So for a complex script the best font
// is the one that has most of the character's block.
static uint32_t block_coverage(const FcCharSet *characters, uint32_t character) {
  enum { BLOCK = 128, ARABIC = 0x600, ARABIC_END = 0x700 };
  const bool is_arabic = character >= ARABIC && character < ARABIC_END;
  const uint32_t first = is_arabic ? ARABIC : character / BLOCK * BLOCK;
  uint32_t count = 0;
  for (uint32_t other = first; other < (is_arabic ? ARABIC_END : first + BLOCK); other++)
    count += (uint32_t)FcCharSetHasChar(characters, other);
  return count;
}

// The ranking knows few fonts of other scripts by name, so it does not tell their styles apart.
static bool suits_books(const FcPattern *font) {
  const char *const family = text_of(font, FC_FAMILY, 0);
  return family && (strstr(family, "Serif") || strstr(family, "Naskh"));
}

bool finder_fallback(Finder *finder, uint32_t character, bool is_complex, FontLocation *location) {
  enum { STYLE_MERIT = 12 }; // outweighs a few rare letters
  const bool is_cjk = japanese_is_cjk(character) || is_korean(character);
  const FcFontSet *const fonts = ranked_fonts(finder, is_cjk ? RANKING_CJK : RANKING_WESTERN);
  const FcPattern *best = NULL;
  uint32_t best_merit = 0;
  for (int index = 0; fonts && index < fonts->nfont; index++) {
    const FcPattern *const font = fonts->fonts[index];
    FcCharSet *characters = NULL;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
        !FcCharSetHasChar(characters, character) || !is_usable(font))
      continue;
    if (!is_complex || is_cjk) return locate(font, location);
    const uint32_t merit =
        block_coverage(characters, character) + (suits_books(font) ? STYLE_MERIT : 0);
    if (merit <= best_merit) continue;
    best = font;
    best_merit = merit;
  }
  return best && locate(best, location);
}
