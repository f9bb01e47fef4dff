#include "bench/cli/options.h"

#include "engine/engine.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The choices of an option stand in the order of its enum.
const Option shared_options[SHARED_OPTION_COUNT] = {
    [OPTION_HSIZE] = {"hsize", VALUE_DIMENSION, "LENGTH", "width of a line (400pt)",
                      .minimum = POINT, .maximum = MAX_DIMENSION, .preset = DEFAULT_HSIZE,
                      .group = TAKES_TEXT},
    [OPTION_SIZE] = {"size", VALUE_DIMENSION, "LENGTH", "size of the fonts (10pt)",
                     .minimum = POINT, .maximum = 2047 * POINT, .preset = DEFAULT_SIZE,
                     .group = TAKES_TEXT},
    [OPTION_FONT] = {"font", VALUE_FILE, "FONT", "a family or a file (Latin Modern Roman)",
                     .group = TAKES_TEXT},
    [OPTION_CJK_FONT] = {"cjk-font", VALUE_FILE, "FONT", "the same for CJK text (IPAexMincho)",
                         .group = TAKES_TEXT},
    [OPTION_LANG] = {"lang", VALUE_TEXT, "TAG", "installed hyphenation patterns, such as de",
                     .group = TAKES_TEXT},
    [OPTION_PATTERNS] = {"patterns", VALUE_FILE, "FILE", "hyphenation patterns from a file",
                         .group = TAKES_TEXT},
    [OPTION_ENCODING] = {"encoding", VALUE_TEXT, "NAME", "the text's, as iconv names it (UTF-8)",
                         .group = TAKES_TEXT},
    [OPTION_FORMAT] = {"format", VALUE_CHOICE, NULL, "the text's; auto is tex for a .tex file",
                       CHOICES("auto", "plain", "aozora", "tex"), .group = TAKES_TEXT},
    [OPTION_PARAGRAPHS] = {"paragraphs", VALUE_CHOICE, NULL, "what ends a paragraph",
                           CHOICES("auto", "lines", "blank-lines"), .group = TAKES_TEXT},
    [OPTION_PLUGIN] = {"plugin", VALUE_FILE, "FILE", "a LuaTeX plugin; repeat to load several",
                       .group = TAKES_PLUGINS},
    [OPTION_SHELL_ESCAPE] = {"shell-escape", VALUE_NONE, NULL, "let Lua code start programs",
                             .group = TAKES_PLUGINS},
    [OPTION_ROUNDS] = {"rounds", VALUE_COUNT, "N", "time exactly N rounds", .minimum = 1,
                       .maximum = 100000, .group = TAKES_ROUNDS},
    [OPTION_BUDGET] = {"budget", VALUE_REAL, "SECONDS",
                       "how long to add rounds while an interval is wide", .maximum = 86400,
                       .group = TAKES_ROUNDS},
    [OPTION_CACHE] = {"cache", VALUE_CHOICE, NULL, "source of cache misses and instructions",
                      CHOICES("auto", "pmu", "simulated", "off"), .group = TAKES_CACHE},
    [OPTION_CACHE_PAGES] = {"cache-pages", VALUE_COUNT, "N", "simulate the first N pages (200)",
                            .minimum = 1, .maximum = 1000000, .preset = 200, .group = TAKES_CACHE},
    [OPTION_JSON] = {"json", VALUE_FILE, "FILE", "save the whole result; - is standard output",
                     .group = TAKES_JSON},
    [OPTION_CSV] = {"csv", VALUE_FILE, "FILE", "save the figures as CSV", .group = TAKES_EXPORTS},
    [OPTION_MARKDOWN] = {"markdown", VALUE_FILE, "FILE", "save the tables as Markdown",
                         .group = TAKES_EXPORTS},
    [OPTION_CHART] = {"chart", VALUE_FILE, "FILE", "draw a chart as .svg, .png or .pdf",
                      .group = TAKES_EXPORTS},
    [OPTION_HTML] = {"html", VALUE_FILE, "FILE", "save one page with the charts and tables",
                     .group = TAKES_EXPORTS},
};

// TeX's units, as the points in a whole number of them.
static const struct {
  const char *name;
  int64_t points, units;
} units[] = {{"pt", 1, 1},        {"", 1, 1},        {"bp", 7227, 7200}, {"mm", 7227, 2540},
             {"cm", 7227, 254},   {"in", 7227, 100}, {"pc", 12, 1},      {"dd", 1238, 1157},
             {"cc", 14856, 1157}, {"sp", 1, POINT}};

static const char *skip_blanks(const char *text) {
  while (isspace((uint8_t)*text)) text++;
  return text;
}

bool option_spells(const char *text, const char *word) {
  for (text = skip_blanks(text); *word; text++, word++)
    if (tolower((uint8_t)*text) != *word && !(*text == '_' && *word == '-')) return false;
  return !*skip_blanks(text);
}

static void append_choices(const Option *option, const char *separator, Buffer *list) {
  for (const char *const *choice = option->choices; *choice; choice++)
    buffer_format(list, "%s%s", choice == option->choices ? "" : separator, *choice);
}

static bool parse_choice(const Option *option, OptionValue *value, Error *error) {
  for (value->number = 0; option->choices[value->number]; value->number++)
    if (option_spells(value->text, option->choices[value->number])) return true;
  Buffer list = {0};
  append_choices(option, ", ", &list);
  error_set(error, "unknown value '%s' for --%s; the values are %s", value->text, option->name,
            buffer_text(&list));
  buffer_free(&list);
  return false;
}

// Reads digits with an optional point, and returns what follows; NULL if there is no number. As in
// TeX, a comma may be the point, but not where it could as well part thousands.
static const char *read_decimal(const char *text, double *number) {
  text = skip_blanks(text);
  text += *text == '+';
  char digits[64];
  const size_t length = strspn(text, "0123456789.,");
  if (!length || length >= sizeof digits) return NULL;
  *(char *)mempcpy(digits, text, length) = '\0';
  char *const comma = strchr(digits, ',');
  if (comma && strlen(comma + 1) == 3 && digits[0] != '0') return NULL;
  if (comma) *comma = '.';
  char *end = NULL;
  *number = strtod(digits, &end);
  return *end ? NULL : skip_blanks(text + length);
}

static bool parse_number(const Option *option, OptionValue *value, Error *error) {
  const bool is_whole = option->kind == VALUE_COUNT;
  const char *const unit = is_whole ? "" : strchr(option->value_name, '%') ? "%" : "s";
  const char *const rest = read_decimal(value->text, &value->real);
  if (!rest || (*rest && !option_spells(rest, unit)) || (is_whole && strpbrk(value->text, ".,")) ||
      value->real < option->minimum || value->real > option->maximum)
    return error_set(error, "--%s takes a %snumber from %u to %u, not '%s'", option->name,
                     is_whole ? "whole " : "", option->minimum, option->maximum, value->text);
  value->number = (uint32_t)value->real;
  return true;
}

static bool parse_dimension(const Option *option, OptionValue *value, Error *error) {
  double amount = 0;
  const char *const unit = read_decimal(value->text, &amount);
  for (size_t index = 0; unit && index < COUNT_OF(units); index++) {
    if (!option_spells(unit, units[index].name)) continue;
    // As TeX does: round the fraction to 16 bits, then convert and truncate.
    const double length =
        floor(round(amount * POINT) * (double)units[index].points / (double)units[index].units);
    if (length < option->minimum || length > option->maximum)
      return error_set(error, "--%s must be from %upt to %upt, not %s", option->name,
                       option->minimum / POINT, option->maximum / POINT, value->text);
    value->number = (uint32_t)length;
    return true;
  }
  return error_set(error,
                   "--%s takes a positive length in pt, bp, mm, cm, in, pc, dd, cc or sp, not '%s'",
                   option->name, value->text);
}

bool option_parse(const Option *option, const char *text, OptionValue *value, Error *error) {
  *value = (OptionValue){.given = true, .text = text};
  switch (option->kind) {
  case VALUE_NONE: return true;
  case VALUE_CHOICE: return parse_choice(option, value, error);
  case VALUE_COUNT:
  case VALUE_REAL: return parse_number(option, value, error);
  case VALUE_DIMENSION: return parse_dimension(option, value, error);
  default: return *text || error_set(error, "--%s has an empty value", option->name);
  }
}

void option_synopsis(const Option *option, Buffer *synopsis) {
  if (option->letter) buffer_format(synopsis, "-%c, ", option->letter);
  buffer_format(synopsis, "--%s%s", option->name, option->kind == VALUE_NONE ? "" : " ");
  if (option->choices)
    append_choices(option, "|", synopsis);
  else if (option->value_name)
    buffer_append_text(synopsis, option->value_name);
}
