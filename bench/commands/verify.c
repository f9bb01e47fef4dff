#include "base/files.h"
#include "bench/luatex/difference.h"
#include "bench/luatex/job.h"
#include "bench/plugins/plugin_command.h"
#include "engine/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Both are read by dump-pages.lua.
#define PAGES_VARIABLE "TSBENCH_PAGES"
#define FLATTENS_VARIABLE "TSBENCH_FLATTENS"

typedef struct {
  Arguments arguments; // the user's, with the plugin that dumps the pages loaded last
  Job job;
  char *folder;
  Buffer dumper, our_pages, their_pages, their_setting;
  WordList plugin_copies;
  LuatexJob luatex;
  Difference difference;
} Verification;

// A pipe can be read only once, and a name such as /dev/stdin is another file for another program.
static bool is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || !strncmp(path, "/dev/fd/", 8) ||
                                      !strcmp(path, "/dev/stdin") || !strncmp(path, "/proc/", 6));
}

static bool copy_streamed_plugins(Verification *verification, Error *error) {
  WordList *const copies = &verification->plugin_copies;
  for (size_t index = 0; index < verification->arguments.plugins.count; index++) {
    const char **const plugin = &verification->arguments.plugins.items[index];
    if (!is_stream(*plugin)) continue;
    word_list_add(copies, "%s/piped-plugin-%zu.lua", verification->folder, index + 1);
    if (copies->failed) return error_out_of_memory(error);
    const char *const copy = copies->words.items[copies->words.count - 1];
    if (!luatex_job_copy_file(*plugin, copy, error)) return false;
    *plugin = copy;
  }
  return true;
}

static bool prepare(Verification *verification, const Arguments *given, Error *error) {
  if (given->config.values[KNOB_SHAPER] == SHAPER_HARFBUZZ)
    return error_set(error, "cannot verify --shaper harfbuzz: LuaTeX shapes by pair tables alone");
  if (given->config.values[KNOB_ATTRIBUTES] || given->config.values[KNOB_ATTRIBUTE_CHANGES])
    return error_set(error, "cannot verify the attribute knobs: the LuaTeX job sets no attributes");
  if (!program_find("luatex", NULL))
    return error_set(error, "verify needs luatex: install texlive-binaries and texlive-latex-base");

  verification->folder = scratch_folder_new(error);
  if (!verification->folder || !data_folder(&verification->dumper, error)) return false;
  buffer_append_text(&verification->dumper, "/luatex/dump-pages.lua");
  buffer_format(&verification->our_pages, "%s/tsbench.pages", verification->folder);
  buffer_format(&verification->their_pages, "%s/luatex.pages", verification->folder);
  const EngineOptions options = config_engine_options(&given->config, 0);
  const char *const flattens = engine_hyphenates_on_demand(&options) ? "yes" : "no";
  buffer_format(&verification->their_setting, PAGES_VARIABLE "=%s",
                buffer_text(&verification->their_pages));
  if (verification->dumper.failed || verification->our_pages.failed ||
      verification->their_pages.failed || verification->their_setting.failed ||
      setenv(PAGES_VARIABLE, verification->our_pages.bytes, true) != 0 ||
      setenv(FLATTENS_VARIABLE, flattens, true) != 0)
    return error_out_of_memory(error);
  return arguments_with_plugin(given, verification->dumper.bytes, &verification->arguments,
                               error) &&
         copy_streamed_plugins(verification, error);
}

// Also writes LuaTeX's job, while the fonts that plugins define are there to be asked.
static bool run_tsbench(Verification *verification, Error *error) {
  const Job *const job = &verification->job;
  const Config *const config = &verification->arguments.config;
  LuatexJob *const luatex = &verification->luatex;
  *luatex = (LuatexJob){.text = &job->text,
                        .fonts = job->fonts,
                        .patterns = job->patterns,
                        .hsize = job_engine_options(job, config).hsize,
                        .script = job_script_options(job, config)};
  Typesetter typesetter;
  bool done = typesetter_open(&typesetter, job, config, true, error);
  if (done) luatex->chosen_font = typesetter.engine->font;
  done = done && engine_run(typesetter.engine, &job->text, NULL, NULL, error);
  if (done && job->text.flags & PARAGRAPH_HAS_CJK &&
      !typesetter.engine->hooks.replace_japanese_spacing)
    luatex->script.callbacks = CALLBACKS_SPACING;
  done = done && luatex_job_write(luatex, verification->folder, error);
  typesetter_close(&typesetter);
  if (done) job_warn(job);
  return done;
}

static Status report(const Verification *verification) {
  const Difference *const difference = &verification->difference;
  const char *const name = verification->job.text.name;
  if (difference->differs) {
    printf("%s: differs from LuaTeX after %" PRIu64 " equal nodes\n\n%s", name, difference->nodes,
           buffer_text(&difference->report));
    return STATUS_FINDING;
  }
  printf("%s: the same as in LuaTeX: %" PRIu64 " page%s, %" PRIu64 " nodes\n", name,
         difference->pages, difference->pages == 1 ? "" : "s", difference->nodes);
  return STATUS_SUCCESS;
}

static Status run(const Arguments *arguments, Error *error) {
  Verification verification = {0};
  const bool compared =
      prepare(&verification, arguments, error) &&
      job_open(&verification.job, job_settings(&verification.arguments),
               arguments->operands.items[0], error) &&
      run_tsbench(&verification, error) &&
      luatex_job_run(&verification.luatex, verification.folder, verification.their_setting.bytes,
                     error) &&
      difference_find(verification.our_pages.bytes, verification.their_pages.bytes,
                      &verification.difference, error);
  const Status status = compared ? report(&verification) : STATUS_ERROR;
  job_close(&verification.job);
  scratch_folder_free(verification.folder);
  free(verification.arguments.plugins.items);
  buffer_free(&verification.dumper);
  buffer_free(&verification.our_pages);
  buffer_free(&verification.their_pages);
  buffer_free(&verification.their_setting);
  word_list_free(&verification.plugin_copies);
  buffer_free(&verification.difference.report);
  return status;
}

const Command command_verify = {
    .name = "verify",
    .summary = "compare the pages, node by node, with the installed LuaTeX's",
    .usage = "[--plugin FILE] TEXT",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_KNOBS | TAKES_TEXT | TAKES_PLUGINS,
    .examples = {{"verify --plugin my-plugin.lua english.txt",
                  "see whether a plugin does the same in LuaTeX"}},
    .run = run,
};
