// Prints the tables that complete.bash completes from.
#include "bench/cli/command.h"

// A row: the command, the option, what follows it (flag, file or word), and its choices.
static void print_option(void *context, const Option *option) {
  if (!option->help) return;
  const Command *const command = context;
  const char *const follows = option->kind == VALUE_NONE   ? "flag"
                              : option->kind == VALUE_FILE ? "file"
                                                           : "word";
  if (option->letter) printf("%s -%c %s\n", command->name, option->letter, follows);
  printf("%s --%s %s", command->name, option->name, follows);
  for (const char *const *choice = option->choices; choice && *choice; choice++)
    printf(" %s", *choice);
  putchar('\n');
}

int main(void) {
  fputs("_tsbench_commands() { echo", stdout);
  for (const Command *const *command = commands; *command; command++)
    printf(" %s", (*command)->name);
  puts("; }\n_tsbench_options() { cat <<'END'");
  for (const Command *const *command = commands; *command; command++)
    command_each_option(*command, print_option, (void *)*command);
  puts("END\n}");
  return fflush(stdout) != 0;
}
