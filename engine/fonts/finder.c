#include "engine/fonts/finder.h"

#include "base/array.h"
#include "engine/fonts/soundness.h"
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
  FontSet *set;
  FcConfig *config;
  FcFontSet *rankings[RANKING_COUNT];
};

Finder *finder_new(FontSet *set) {
  Finder *const finder = calloc(1, sizeof *finder);
  if (finder) finder->set = set;
  return finder;
}

void finder_free(Finder *finder) {
  if (!finder) return;
  for (size_t index = 0; index < RANKING_COUNT; index++)
    if (finder->rankings[index]) FcFontSetDestroy(finder->rankings[index]);
  if (finder->config) FcConfigDestroy(finder->config);
  free(finder);
}

static bool names_a_cache(FcConfig *config) {
  FcStrList *const folders = FcConfigGetCacheDirs(config);
  if (!folders) return false;
  const bool found = FcStrListNext(folders);
  FcStrListDone(folders);
  return found;
}

// FcInitLoadConfigAndFonts also parses all the settings that are not in use, which takes a third of
// its time. It is left for settings that are missing, faulty or incomplete, which it makes up for.
// The parser reports a failure only if it may also complain.
static FcConfig *configuration(Finder *finder) {
  if (finder->config) return finder->config;
  FcConfig *const config = FcConfigCreate();
  if (config && FcConfigParseAndLoad(config, NULL, FcTrue) && names_a_cache(config) &&
      FcConfigBuildFonts(config))
    return finder->config = config;
  if (config) FcConfigDestroy(config);
  return finder->config = FcInitLoadConfigAndFonts();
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

static Face *open_listed(const Finder *finder, const FcPattern *font, Error *error) {
  return font_set_face(finder->set, text_of(font, FC_FILE, 0),
                       (uint32_t)number_of(font, FC_INDEX, 0), error);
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

// A font that has the name which is asked for.
typedef struct {
  const FcPattern *font;
  int distance;
  bool is_web_font;
} Named;

// Fontconfig lists WOFF files as it does the fonts inside them. They come last, only to be named in
// the error.
static int compare_named(const void *left_pointer, const void *right_pointer) {
  const Named *const left = left_pointer, *const right = right_pointer;
  int difference = left->is_web_font - right->is_web_font;
  if (!difference) difference = left->distance - right->distance;
  if (!difference)
    difference = strcmp(text_of(left->font, FC_FILE, 0), text_of(right->font, FC_FILE, 0));
  return difference ? difference
                    : number_of(left->font, FC_INDEX, 0) - number_of(right->font, FC_INDEX, 0);
}

static Face *if_outlines_are_sound(Face *face, Error *error) {
  return face && face_check_outlines(face, error) ? face : NULL;
}

// A sound copy stands in for a damaged file, but another style of its family does not.
static Face *open_best(const Finder *finder, Named *named, size_t count, Error *error) {
  qsort(named, count, sizeof *named, compare_named);
  Face *face = NULL;
  Error later;
  for (size_t index = 0; !face && index < count && named[index].distance == named[0].distance;
       index++) {
    Error *const cause = index ? &later : error;
    face = if_outlines_are_sound(open_listed(finder, named[index].font, cause), cause);
  }
  return face;
}

// FcFontMatch would answer with a substitute, so the fonts are searched by name.
static Face *open_installed(Finder *finder, const char *name, Error *error) {
  const FcFontSet *const fonts =
      configuration(finder) ? FcConfigGetFonts(finder->config, FcSetSystem) : NULL;
  ARRAY(Named) named = {0};
  bool is_listed = finder->config || error_set(error, "fontconfig cannot load its settings");
  for (int index = 0; is_listed && fonts && index < fonts->nfont; index++) {
    const FcPattern *const font = fonts->fonts[index];
    if (!is_usable(font) || !is_named(font, name)) continue;
    const Named found = {font, distance_from_regular(font), is_web_font(text_of(font, FC_FILE, 0))};
    is_listed = ARRAY_PUSH(&named, found) || error_out_of_memory(error);
  }
  if (is_listed && !named.count)
    error_set(error, "no font file or installed OpenType font is named \"%s\"", name);
  Face *const face =
      is_listed && named.count ? open_best(finder, named.items, named.count, error) : NULL;
  free(named.items);
  return face;
}

Face *finder_open(Finder *finder, const char *name, Error *error) {
  const char *const colon = strrchr(name, ':');
  const size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
  const bool has_index = digits && digits < 6 && !colon[1 + digits] && access(name, F_OK) != 0;
  const uint32_t index = has_index ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
  char *const path = strndup(name, has_index ? (size_t)(colon - name) : strlen(name));
  Face *face = NULL;
  if (!path)
    error_out_of_memory(error);
  else if (strchr(name, '/') || access(path, F_OK) == 0)
    face = if_outlines_are_sound(font_set_face(finder->set, path, index, error), error);
  else
    face = open_installed(finder, name, error);
  free(path);
  return face;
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

static bool has_for_text(const FcCharSet *characters, uint32_t character) {
  return FcCharSetHasChar(characters, character) &&
         (!character_is_greek(character) || FcCharSetHasChar(characters, GREEK_TEXT_LETTER));
}

// A serif style outweighs a few rare letters, and a regular weight some more.
static uint32_t merit_of(const FcPattern *font, const FcCharSet *characters, uint32_t character) {
  enum { STYLE_MERIT = 12, REGULAR_MERIT = 24, NEARLY_REGULAR = 100 };
  return block_coverage(characters, character) + (suits_books(font) ? STYLE_MERIT : 0) +
         (distance_from_regular(font) < NEARLY_REGULAR ? REGULAR_MERIT : 0);
}

Face *finder_fallback(Finder *finder, uint32_t character) {
  const bool is_cjk = japanese_is_cjk(character) || is_korean(character);
  const bool takes_first = is_cjk || !character_is_of_complex_script(character);
  const FcFontSet *const fonts = ranked_fonts(finder, is_cjk ? RANKING_CJK : RANKING_WESTERN);
  Face *best = NULL;
  uint32_t best_merit = 0;
  for (int index = 0; fonts && index < fonts->nfont && !(best && takes_first); index++) {
    const FcPattern *const font = fonts->fonts[index];
    FcCharSet *characters = NULL;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
        !has_for_text(characters, character) || !is_usable(font))
      continue;
    const uint32_t merit = takes_first ? 1 : merit_of(font, characters, character);
    // A font that is damaged, and that the user did not ask for, is no reason to stop.
    Error ignored;
    Face *const face = merit > best_merit ? open_listed(finder, font, &ignored) : NULL;
    if (!face) continue;
    best = face;
    best_merit = merit;
  }
  return best;
}
