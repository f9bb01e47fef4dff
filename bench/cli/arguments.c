#include "bench/cli/command.h"

#include "base/strings.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  OPTION_LIMIT = OWN_OPTION_LIMIT + KNOB_COUNT + SHARED_OPTION_COUNT,
  OPERAND = 1, // what getopt_long returns for one, given a leading "-"
  FIRST_LONG_CODE = 256,
  VERSION_CODE = FIRST_LONG_CODE + OPTION_LIMIT,
};

// A command's options in the form that getopt_long takes.
typedef struct {
  const Option *options[OPTION_LIMIT + 1]; // ending in NULL
  struct option long_options[OPTION_LIMIT + 3];
  char letters[2 * OPTION_LIMIT + 4];
  int count;
} Grammar;

const Command *command_find(const char *name) {
  for (const Command *const *command = commands; *command; command++)
    if (strcmp((*command)->name, name) == 0) return *command;
  return NULL;
}

void command_each_option(const Command *command, void (*visit)(void *context, const Option *option),
                         void *context) {
  for (size_t index = 0; index < OWN_OPTION_LIMIT && command->options[index].name; index++)
    visit(context, &command->options[index]);
  if (command->takes & (TAKES_KNOBS | TAKES_KNOB_LISTS))
    for (KnobId knob = 0; knob < KNOB_COUNT; knob++) visit(context, &knobs[knob].option);
  for (SharedOption shared = 0; shared < SHARED_OPTION_COUNT; shared++)
    if (command->takes & shared_options[shared].group) visit(context, &shared_options[shared]);
}

static void add_to_grammar(void *context, const Option *option) {
  Grammar *const grammar = context;
  const bool has_value = option->kind != VALUE_NONE;
  grammar->options[grammar->count] = option;
  grammar->long_options[grammar->count] =
      (struct option){option->name, has_value, NULL, FIRST_LONG_CODE + grammar->count};
  grammar->count++;
  if (!option->letter) return;
  char *const end = strchr(grammar->letters, '\0');
  end[0] = option->letter;
  end[1] = has_value ? ':' : '\0';
}

static const Option *option_by_code(const Grammar *grammar, int code) {
  for (int index = 0; index < grammar->count; index++)
    if (code == FIRST_LONG_CODE + index || (code && code == grammar->options[index]->letter))
      return grammar->options[index];
  return NULL;
}

static bool refuse_unknown(const Grammar *grammar, const char *word, Error *error) {
  Buffer names = {0};
  for (const Option *const *option = grammar->options; *option; option++)
    if ((*option)->help) buffer_format(&names, "--%s, ", (*option)->name);
  error_set(error, "unknown option %.*s; the options are %s--help", (int)strcspn(word, "="), word,
            buffer_text(&names));
  buffer_free(&names);
  return false;
}

static bool add_knob_value(KnobValues *list, const Knob *knob, const char *text, Error *error) {
  uint32_t value = 0;
  return knob_parse(knob, text, &value, error) &&
         (ARRAY_PUSH(list, value) || error_out_of_memory(error));
}

// Cuts off the first value as strsep does, but a comma in the path of a layout that exists stays.
static const char *next_value(const Knob *knob, char **rest) {
  char *const value = *rest;
  if (knob != &knobs[KNOB_LAYOUT]) return strsep(rest, ",");
  const char *const first_comma = strchrnul(value, ',');
  for (char *end = value + strlen(value); end > first_comma; end--) {
    const char separator = *end;
    if (separator && separator != ',') continue;
    *end = '\0';
    if (access(value + strspn(value, " "), F_OK) == 0 && strpbrk(value, "./")) {
      *rest = separator ? end + 1 : NULL;
      return value;
    }
    *end = separator;
  }
  return strsep(rest, ",");
}

static bool parse_knob_list(KnobValues *list, const Knob *knob, const char *text, Error *error) {
  const char *const *const choices = knob->option.choices;
  Error ignored;
  // A value that is itself called "all" wins over the whole list.
  if (choices && option_spells(text, "all") && !add_knob_value(list, knob, text, &ignored)) {
    for (size_t index = knob->zero_is_inherited; choices[index + knob->last_is_apart]; index++)
      if (!add_knob_value(list, knob, choices[index], error)) return false;
    return true;
  }
  list->count = 0;
  char *const copy = strdup(text);
  bool parsed = copy || error_out_of_memory(error);
  for (char *rest = copy; parsed && rest;)
    parsed = add_knob_value(list, knob, next_value(knob, &rest), error);
  free(copy);
  return parsed;
}

static bool set_knob(Arguments *arguments, KnobId knob, const char *text, Error *error) {
  KnobValues *const list = &arguments->knob_lists[knob];
  list->count = 0;
  // Or a value called "all" that found no memory would pass for the whole list.
  if (!ARRAY_RESERVE(list, 1)) return error_out_of_memory(error);
  if (!parse_knob_list(list, &knobs[knob], text, error)) return false;
  arguments->config.values[knob] = list->items[0];
  return list->count == 1 || arguments->command->takes & TAKES_KNOB_LISTS ||
         error_set(error, "%s takes one value for --%s, not '%s'", arguments->command->name,
                   knobs[knob].option.name, text);
}

static bool set_option(Arguments *arguments, const Option *option, const char *text, Error *error) {
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (option == &knobs[knob].option) return set_knob(arguments, knob, text, error);
  OptionValue *const value = option->group ? &arguments->shared[option - shared_options]
                                           : &arguments->own[option - arguments->command->options];
  if (!option_parse(option, text, value, error)) return false;
  if (option == &shared_options[OPTION_CACHE] && value->number != CACHE_OFF &&
      !(arguments->command->takes & TAKES_CACHE))
    return error_set(error, "%s counts no cache misses, so --cache can only be off",
                     arguments->command->name);
  if (option->repeats) return ARRAY_PUSH(&arguments->repeated, text) || error_out_of_memory(error);
  if (option != &shared_options[OPTION_PLUGIN]) return true;
  arguments->config.plugins = true;
  return ARRAY_PUSH(&arguments->plugins, text) || error_out_of_memory(error);
}

static bool add_operand(Arguments *arguments, const char *word, Error *error) {
  return ARRAY_PUSH(&arguments->operands, word) || error_out_of_memory(error);
}

static bool take_code(Arguments *arguments, const Grammar *grammar, int code, const char *word,
                      Error *error) {
  const Option *const option = option_by_code(grammar, code == ':' || code == '?' ? optopt : code);
  switch (code) {
  case OPERAND: return add_operand(arguments, optarg, error);
  case 'h': return arguments->wants_help = true;
  case VERSION_CODE: return arguments->wants_version = true;
  case ':': return error_set(error, "%s needs a value", word);
  case '?':
    return option ? error_set(error, "--%s takes no value", option->name)
                  : refuse_unknown(grammar, word, error);
  default: return set_option(arguments, option, optarg, error);
  }
}

// words[0] is skipped, as a program's name would be.
static bool parse_words(Arguments *arguments, const char *const *words, Error *error) {
  Grammar grammar = {.letters = "-:h"};
  command_each_option(arguments->command, add_to_grammar, &grammar);
  // So that a script can pass --cache off to every command.
  if (!(arguments->command->takes & TAKES_CACHE))
    add_to_grammar(&grammar, &shared_options[OPTION_CACHE]);
  grammar.long_options[grammar.count] = (struct option){"help", no_argument, NULL, 'h'};
  grammar.long_options[grammar.count + 1] = (struct option){"version", 0, NULL, VERSION_CODE};
  int count = 0;
  while (words[count]) count++;
  optind = 0; // starts getopt_long afresh
  for (int at = 1;; at = optind) {
    const int code =
        getopt_long(count, (char *const *)words, grammar.letters, grammar.long_options, NULL);
    if (code == -1) break;
    if (!take_code(arguments, &grammar, code, words[at], error)) return false;
  }
  if (arguments->command->wraps_programs && optind < count && !arguments->operands.count &&
      !has_suffix(words[optind], ".lua") && !has_suffix(words[optind], ".tex"))
    arguments->program = words + optind;
  for (int at = optind; at < count && !arguments->program; at++)
    if (!add_operand(arguments, words[at], error)) return false;
  return true;
}

static OptionValue preset_value(const Option *option) {
  return (OptionValue){.number = option->preset, .real = option->preset};
}

bool arguments_parse(Arguments *arguments, const char *const *words, Error *error) {
  const Command *const named = words[1] ? command_find(words[1]) : NULL;
  const Command *const command = named ? named : command_find("measure");
  *arguments = (Arguments){.command = command, .words = words, .config = config_default()};
  if (!command) return error_set(error, "no command given");
  for (SharedOption shared = 0; shared < SHARED_OPTION_COUNT; shared++)
    arguments->shared[shared] = preset_value(&shared_options[shared]);
  for (size_t own = 0; own < OWN_OPTION_LIMIT; own++)
    arguments->own[own] = preset_value(&command->options[own]);
  if (!parse_words(arguments, named ? words + 1 : words, error)) return false;
  config_apply_like(&arguments->config, arguments_given_knobs(arguments));

  const size_t count = arguments->operands.count;
  if (arguments->wants_help || arguments->wants_version || arguments->program ||
      (count >= command->fewest_operands && count <= command->most_operands))
    return true;
  return error_set(error, "too %s arguments; usage: tsbench %s%s%s (see --help)",
                   count < command->fewest_operands ? "few" : "many", named ? command->name : "",
                   named ? " " : "", command->usage);
}

KnobSet arguments_given_knobs(const Arguments *arguments) {
  KnobSet given = 0;
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (arguments->knob_lists[knob].count) given |= (KnobSet)1 << knob;
  return given;
}

void arguments_free(Arguments *arguments) {
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) free(arguments->knob_lists[knob].items);
  free(arguments->plugins.items);
  free(arguments->operands.items);
  free(arguments->repeated.items);
}

static bool is_file(const char *path, const struct stat *file) {
  struct stat status;
  return path && stat(path, &status) == 0 && status.st_dev == file->st_dev &&
         status.st_ino == file->st_ino;
}

bool arguments_check_output(const Arguments *arguments, const char *path, Error *error) {
  struct stat file;
  if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return true;
  bool is_input = false;
  for (size_t index = 0; index < arguments->operands.count; index++)
    is_input |= is_file(arguments->operands.items[index], &file);
  for (size_t index = 0; index < arguments->plugins.count; index++)
    is_input |= is_file(arguments->plugins.items[index], &file);
  const KnobValues *const layouts = &arguments->knob_lists[KNOB_LAYOUT];
  for (size_t index = 0; index < layouts->count; index++)
    is_input |= layouts->items[index] >= LAYOUT_COUNT &&
                is_file(storage_layout_source(layouts->items[index]), &file);
  for (SharedOption shared = 0; shared < SHARED_OPTION_COUNT; shared++)
    if (shared_options[shared].group == TAKES_TEXT && shared_options[shared].kind == VALUE_FILE)
      is_input |= is_file(arguments->shared[shared].text, &file);
  return !is_input || error_set(error, "will not write to %s, which is an input", path);
}
