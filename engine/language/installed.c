#include "engine/language/installed.h"

#include "base/array.h"
#include "base/files.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TAG_BYTES = 32, HEADER_LIMIT_BYTES = 16 << 20, LARGEST_MINIMUM = 63 };

static const char english_dictionary[] = "/usr/share/hyphen/hyph_en_US.dic";
static const char texlive_trees[] = "{/usr/share/texlive/texmf-dist,/usr/share/texmf-dist,"
                                    "/usr/share/texmf,/usr/local/texlive/*/texmf-dist}";

// Debian's packages, and the tags of the hyph-utf8 files in each.
static const struct {
  const char *package, *tags;
} packages[] = {
    {"chinese", "zh-latn-pinyin"},
    {"cyrillic", "be bg cu mn-cyrl ru sh-cyrl sh-latn sr-cyrl uk"},
    {"czechslovak", "cs sk"},
    {"english", "en-gb"},
    {"european", "cy da et fi fi-x-school fur ga hr hsb hu is kmr la la-x-classic la-x-liturgic "
                 "lt lv mk nb nl nn oc pms rm ro sl sv tr"},
    {"french", "eu fr"},
    {"german", "de-1901 de-1996 de-ch-1901"},
    {"greek", "el-monoton el-polyton grc"},
    {"italian", "it"},
    {"other", "af as bn cop eo gu hi hy ia id ka kn ml mr mul-ethi or pa pi sa ta te tk"},
    {"polish", "pl"},
    {"portuguese", "pt"},
    {"spanish", "ca es gl"},
};

// Languages that are not hyphenated keep the English patterns for their Latin words.
static const struct {
  const char *tag, *names;
} aliases[] = {
    {"en", "en english ar arabic fa he hebrew ja japanese ko korean ur vi yi zh chinese "
           "bo tibetan dz km khmer lo lao my burmese th thai"},
    {"cs", "czech"},
    {"de-1996", "de german ngerman"},
    {"de-ch-1901", "de-ch"},
    {"el-monoton", "el greek"},
    {"en-gb", "british"},
    {"es", "spanish"},
    {"fr", "french"},
    {"hi", "hindi"},
    {"it", "italian"},
    {"mn-cyrl", "mn"},
    {"mul-ethi", "am amharic ti"},
    {"nb", "no"},
    {"nl", "dutch"},
    {"pl", "polish"},
    {"pt", "portuguese"},
    {"ru", "russian"},
    {"sh-cyrl", "sr"},
    {"sh-latn", "sr-latn bs"},
    {"sv", "swedish"},
    {"uk", "ukrainian"},
};

static bool lists(const char *words, const char *word) {
  for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    if (length == strlen(word) && memcmp(words, word, length) == 0) return true;
  }
  return false;
}

static const char *package_of(const char *tag) {
  for (size_t index = 0; index < COUNT_OF(packages); index++)
    if (lists(packages[index].tags, tag)) return packages[index].package;
  return NULL;
}

// Drops subtags from `tag` until it is known: de-at is de. NULL if it never is.
static const char *resolve(char *tag) {
  for (;;) {
    if (package_of(tag)) return tag;
    for (size_t index = 0; index < COUNT_OF(aliases); index++)
      if (lists(aliases[index].names, tag)) return aliases[index].tag;
    char *const last = strrchr(tag, '-');
    if (!last) return NULL;
    *last = '\0';
  }
}

static uint8_t minimum_after(const char *section, const char *key) {
  const char *const at = strstr(section, key);
  const long minimum = at ? strtol(at + strlen(key), NULL, 10) : 0;
  return minimum > 0 && minimum <= LARGEST_MINIMUM ? (uint8_t)minimum : 0;
}

// hyph-utf8 states them in the header of the patterns' TeX form.
static void read_minima(const char *path, InstalledPatterns *found) {
  Buffer file = {0};
  Error ignored;
  const char *const minima = file_read(path, HEADER_LIMIT_BYTES, &file, &ignored)
                                 ? strstr(file.bytes, "hyphenmins:")
                                 : NULL;
  if (minima) {
    const char *const preferred = strstr(minima, "typesetting:");
    found->left_minimum = minimum_after(preferred ? preferred : minima, "left:");
    found->right_minimum = minimum_after(preferred ? preferred : minima, "right:");
  }
  buffer_free(&file);
}

static bool find_in_texlive(const char *tag, InstalledPatterns *found) {
  char path[PATH_MAX];
  (void)snprintf(path, sizeof path, "%s/tex/generic/hyph-utf8/patterns", texlive_trees);
  glob_t folders = {0};
  bool exists = false;
  (void)glob(path, GLOB_BRACE, NULL, &folders);
  for (size_t index = 0; index < folders.gl_pathc && !exists; index++) {
    const char *const folder = folders.gl_pathv[index];
    (void)snprintf(found->patterns_path, PATH_MAX, "%s/txt/hyph-%s.pat.txt", folder, tag);
    exists = access(found->patterns_path, F_OK) == 0;
    if (!exists) continue;
    (void)snprintf(found->exceptions_path, PATH_MAX, "%s/txt/hyph-%s.hyp.txt", folder, tag);
    if (access(found->exceptions_path, F_OK) != 0) found->exceptions_path[0] = '\0';
    (void)snprintf(path, sizeof path, "%s/tex/hyph-%s.tex", folder, tag);
    read_minima(path, found);
  }
  globfree(&folders);
  return exists;
}

static bool refuse_language(const char *language, Error *error) {
  Buffer tags = {0};
  for (size_t index = 0; index < COUNT_OF(packages); index++)
    buffer_format(&tags, " %s", packages[index].tags);
  error_set(error,
            "unknown language '%.40s'; give --patterns FILE, or one of: en de ja zh ko ar he th lo "
            "km my bo am%s",
            language, buffer_text(&tags));
  buffer_free(&tags);
  return false;
}

bool find_installed_patterns(const char *language, InstalledPatterns *found, Error *error) {
  *found = (InstalledPatterns){0};
  char spelling[TAG_BYTES] = "";
  // A locale's name will do: de_DE.UTF-8.
  const char *const start = language + strspn(language, " ");
  for (size_t index = 0; index < strcspn(start, ".@ ") && index + 1 < sizeof spelling; index++)
    spelling[index] = (char)(start[index] == '_' ? '-' : tolower((uint8_t)start[index]));
  const char *const tag = resolve(spelling);
  if (!tag) return refuse_language(language, error);
  if (strcmp(tag, "en") != 0)
    return find_in_texlive(tag, found) ||
           error_set(error,
                     "no hyphenation patterns for '%s': install the package "
                     "texlive-lang-%s, or give --patterns FILE",
                     language, package_of(tag));
  memcpy(found->patterns_path, english_dictionary, sizeof english_dictionary);
  return access(english_dictionary, F_OK) == 0 ||
         error_set(error, "no English hyphenation patterns: install the package hyphen-en-us, "
                          "or give --patterns FILE");
}
