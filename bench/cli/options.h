// What an option is, and the options that commands share.
#pragma once

#include "base/buffer.h"

typedef enum {
  VALUE_NONE, // a flag
  VALUE_TEXT,
  VALUE_FILE,
  VALUE_CHOICE,    // `number` is the index in `choices`
  VALUE_COUNT,     // a whole number
  VALUE_DIMENSION, // such as 12pt; `number` is in scaled points
  VALUE_REAL,      // `real`; a trailing % or s is allowed where `value_name` ends in one
} ValueKind;

// Shared options come in groups, and a command takes whole groups.
typedef enum {
  TAKES_KNOBS = 1 << 0,      // one value for each knob
  TAKES_KNOB_LISTS = 1 << 1, // or comma lists
  TAKES_TEXT = 1 << 2,       // how the text is read, and the page
  TAKES_PLUGINS = 1 << 3,
  TAKES_ROUNDS = 1 << 4,
  TAKES_CACHE = 1 << 5,
  TAKES_JSON = 1 << 6,
  TAKES_EXPORTS = 1 << 7, // CSV, Markdown, chart and HTML
} OptionGroup;

typedef struct {
  const char *name; // without its dashes
  ValueKind kind;
  const char *value_name; // such as "FILE"; a choice shows its choices instead
  const char *help;       // NULL hides the option
  const char *const *choices;
  uint32_t minimum, maximum; // of a count, a dimension or a real
  uint32_t preset;           // `number` and `real` when the option is not given
  char letter;               // its short form, or 0
  bool repeats;              // each value is kept, in the arguments' `repeated`
  OptionGroup group;         // of a shared option
} Option;

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
  bool given;
  const char *text; // NULL for a flag, and when not given
  uint32_t number;
  double real;
} OptionValue;

typedef enum {
  OPTION_HSIZE,
  OPTION_SIZE,
  OPTION_FONT,
  OPTION_CJK_FONT,
  OPTION_LANG,
  OPTION_PATTERNS,
  OPTION_ENCODING,
  OPTION_FORMAT,
  OPTION_PARAGRAPHS,
  OPTION_PLUGIN,
  OPTION_SHELL_ESCAPE,
  OPTION_ROUNDS,
  OPTION_BUDGET,
  OPTION_CACHE,
  OPTION_CACHE_PAGES,
  OPTION_JSON,
  OPTION_CSV,
  OPTION_MARKDOWN,
  OPTION_CHART,
  OPTION_HTML,
  SHARED_OPTION_COUNT
} SharedOption;

typedef enum { CACHE_AUTO, CACHE_PMU, CACHE_SIMULATED, CACHE_OFF } CacheChoice;

extern const Option shared_options[SHARED_OPTION_COUNT];

// Whether `text` is the lower-case `word`, but for case, blanks around it, and _ for -.
bool option_spells(const char *text, const char *word);
// `text` is NULL for a flag, and must outlive the value.
bool option_parse(const Option *option, const char *text, OptionValue *value, Error *error);
// Appends such as "-o, --output FILE" or "--gc incremental|generational|off".
void option_synopsis(const Option *option, Buffer *synopsis);
