// Prints tsbench(1) from the tables of commands, knobs and options.
#include "bench/cli/command.h"

static void print_text(const char *text) {
  fputs("\\&", stdout); // or a leading dot would start a request
  for (; *text; text++) {
    if (*text == '-')
      fputs("\\-", stdout);
    else if (*text == '\\')
      fputs("\\e", stdout);
    else if (*text == '\'')
      fputs("\\(aq", stdout);
    else
      putchar(*text);
  }
}

// `lead` and `term` make one bold line.
static void print_entry(const char *lead, const char *term, const char *meaning) {
  printf(".TP\n\\fB%s", lead);
  print_text(term);
  fputs("\\fR\n", stdout);
  print_text(meaning);
  putchar('\n');
}

static void print_option(const Option *option) {
  if (!option->help) return;
  Buffer synopsis = {0};
  option_synopsis(option, &synopsis);
  print_entry("", buffer_text(&synopsis), option->help);
  buffer_free(&synopsis);
}

static void print_shared_names(const Command *command) {
  if (!command->takes) return;
  const char *separator = "";
  fputs(".PP\nAlso takes ", stdout);
  if (command->takes & (TAKES_KNOBS | TAKES_KNOB_LISTS)) {
    fputs(command->takes & TAKES_KNOB_LISTS ? "lists of knobs" : "the knobs", stdout);
    separator = ", ";
  }
  for (const Option *option = shared_options; option < shared_options + SHARED_OPTION_COUNT;
       option++) {
    if (!(command->takes & option->group)) continue;
    printf("%s\\-\\-", separator);
    print_text(option->name);
    separator = ", ";
  }
  puts(".");
}

static void print_command(const Command *command) {
  printf(".SS tsbench %s ", command->name);
  print_text(command->usage);
  putchar('\n');
  print_text(command->summary);
  putchar('\n');
  for (size_t index = 0; index < OWN_OPTION_LIMIT && command->options[index].name; index++)
    print_option(&command->options[index]);
  print_shared_names(command);
  for (const Example *example = command->examples;
       example < command->examples + COUNT_OF(command->examples) && example->words; example++)
    print_entry("tsbench ", example->words, example->purpose);
}

int main(void) {
  puts(".TH TSBENCH 1 \"\" \"tsbench " TSBENCH_VERSION "\"\n.nh\n.ad l\n"
       ".SH NAME\ntsbench \\- microbenchmarks for node-list typesetting\n"
       ".SH SYNOPSIS\n.B tsbench\n.RI [ COMMAND \"] [\" OPTION ]...\\& \" TEXT\" ...\n"
       ".SH DESCRIPTION\n"
       "tsbench is a small, exact paragraph builder in which each suspected cause of LuaTeX's\n"
       "slowness is a knob. Knobs change what a page costs, never where a glyph lands.\n.PP\n"
       ".I TEXT\nis a file, \\- for standard input, or a bundled text such as japanese.txt.\n"
       "With no command, tsbench measures. Results go to standard output, and progress and\n"
       "warnings to standard error.\n"
       ".SH COMMANDS");
  for (const Command *const *command = commands; *command; command++) print_command(*command);
  puts(".SH KNOBS\nThe default stands first. Where lists are taken, such as a,b or all, they\n"
       "multiply into a comparison whose first configuration is the baseline.");
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++) print_option(&knobs[knob].option);
  puts(".SH OPTIONS");
  for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
    print_option(&shared_options[option]);
  print_entry("", "-h, --help", "a command's options and examples");
  print_entry("", "--version", "the version");
  puts(".SH EXIT STATUS");
  print_entry("", "0", "success");
  print_entry("", "1", "a finding: a plugin's mistake, a regression or a mismatch");
  print_entry("", "2", "bad usage or input");
  puts(".SH SEE ALSO\n.BR luatex (1),\n.BR hyperfine (1),\n"
       "and the manual in share/doc/tsbench/docs under the installation's prefix.");
  return fflush(stdout) != 0;
}
