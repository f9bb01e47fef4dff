#include "bench/cli/command.h"

#include <string.h>

enum { SYNOPSIS_COLUMNS = 44 };

typedef struct {
  FILE *stream;
  const Command *command;
  const char *heading; // the last one printed
} Listing;

static const char *heading_of(const Command *command, const Option *option) {
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (option == &knobs[knob].option)
      return command->takes & TAKES_KNOB_LISTS
                 ? "Knobs, default first. Lists such as a,b or all multiply into a comparison"
                 : "Knobs, default first";
  switch (option->group) {
  case TAKES_TEXT: return "Text and page";
  case TAKES_PLUGINS: return "Lua";
  case TAKES_ROUNDS:
  case TAKES_CACHE: return "Measuring";
  case TAKES_JSON:
  case TAKES_EXPORTS: return "Results";
  default: return "Options";
  }
}

static void print_option(void *context, const Option *option) {
  Listing *const listing = context;
  if (!option->help) return;
  const char *const heading = heading_of(listing->command, option);
  if (strcmp(heading, listing->heading) != 0) fprintf(listing->stream, "\n%s:\n", heading);
  listing->heading = heading;
  Buffer synopsis = {0};
  option_synopsis(option, &synopsis);
  fprintf(listing->stream, "  %-*s %s\n", SYNOPSIS_COLUMNS, buffer_text(&synopsis), option->help);
  buffer_free(&synopsis);
}

void command_print_help(const Command *command, bool lists_commands, FILE *stream) {
  if (lists_commands) {
    fprintf(stream,
            "tsbench measures what node lists, passes and Lua callbacks cost a typesetter.\n\n"
            "Usage: tsbench %s\n       tsbench COMMAND ...\n\n"
            "Commands (each has its own --help; with none, tsbench measures):\n",
            command->usage);
    for (const Command *const *listed = commands; *listed; listed++)
      fprintf(stream, "  %-9s %s\n", (*listed)->name, (*listed)->summary);
  } else {
    fprintf(stream, "tsbench %s: %s\n\nUsage: tsbench %s %s\n", command->name, command->summary,
            command->name, command->usage);
  }
  if (command->takes & TAKES_TEXT)
    fputs("\nTEXT is a file, - for standard input, or a bundled text such as japanese.txt.\n",
          stream);
  command_each_option(command, print_option, &(Listing){stream, command, ""});
  fputs("\nExamples:\n", stream);
  for (size_t index = 0; index < COUNT_OF(command->examples) && command->examples[index].words;
       index++)
    fprintf(stream, "  tsbench %s\n      %s\n", command->examples[index].words,
            command->examples[index].purpose);
  fputs("\nExit status: 0 success, 1 a finding, 2 bad usage or input.\n", stream);
}
