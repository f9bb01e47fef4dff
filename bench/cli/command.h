// A command, and the command line as it reaches one. The file commands/NAME.c defines
// `const Command command_NAME`, and the build lists every such file.
#pragma once

#include "bench/cli/like.h"
#include "bench/report/document.h"

typedef enum { STATUS_SUCCESS, STATUS_FINDING, STATUS_ERROR } Status;

enum { OWN_OPTION_LIMIT = 12, ANY_NUMBER = INT32_MAX };

typedef struct Command Command;
typedef ARRAY(uint32_t) KnobValues;

typedef struct {
  const Command *command;
  const char *const *words; // the whole command line as it was typed, ending in NULL
  OptionValue shared[SHARED_OPTION_COUNT];
  OptionValue own[OWN_OPTION_LIMIT]; // by the index in the command's `options`
  KnobValues knob_lists[KNOB_COUNT]; // empty for a knob that was not given
  Config config;                     // the first value of each knob
  ARRAY(const char *) plugins, operands;
  ARRAY(const char *) repeated; // the values of the command's one option that repeats
  const char *const *program;   // the command after "--", if the command wraps one; else NULL
  bool wants_help, wants_version;
} Arguments;

typedef struct {
  const char *words; // what follows "tsbench "
  const char *purpose;
} Example;

struct Command {
  const char *name;
  const char *summary;
  const char *usage; // what follows the name
  size_t fewest_operands, most_operands;
  bool wraps_programs;              // "-- COMMAND..." may stand for the operands
  unsigned takes;                   // a set of OptionGroup
  Option options[OWN_OPTION_LIMIT]; // up to the first with no name
  Example examples[6];              // likewise
  // With STATUS_ERROR, `error` holds the message.
  Status (*run)(const Arguments *arguments, Error *error);
  // Turns a result of this command into tables, from the JSON alone, which may be a damaged file's.
  void (*present)(const json_t *result, Document *document);
};

// In the order of their names, ending in NULL.
extern const Command *const commands[];
const Command *command_find(const char *name);
// Calls `visit` for the command's own options, then its knobs, then its shared options.
void command_each_option(const Command *command, void (*visit)(void *context, const Option *option),
                         void *context);
void command_print_help(const Command *command, bool lists_commands, FILE *stream);

// The caller ends the arguments with arguments_free, also after a failure.
bool arguments_parse(Arguments *arguments, const char *const *words, Error *error);
KnobSet arguments_given_knobs(const Arguments *arguments);
void arguments_free(Arguments *arguments);
// Refuses an output that would replace one of the inputs. `path` may be NULL.
bool arguments_check_output(const Arguments *arguments, const char *path, Error *error);

static inline Status status_of(bool succeeded) {
  return succeeded ? STATUS_SUCCESS : STATUS_ERROR;
}
