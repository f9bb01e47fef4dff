#include "bench/calibration/twins.h"

#include "base/clock.h"
#include "base/files.h"
#include "bench/cli/like.h"
#include "bench/measure/census.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { SHORT_TEXT_BYTES = 150000, CLOCK_FILE_BYTES = 256 };

static size_t paragraphs_of_short_text(const Text *text) {
  size_t count = 0;
  for (size_t bytes = 0; count < text->paragraph_count && bytes < SHORT_TEXT_BYTES; count++)
    bytes += text->paragraphs[count].length;
  return count;
}

static bool open_model(Twins *twins, Error *error) {
  twins->trial = (Trial){.job = &twins->job, .config = &twins->config};
  Census census = {0};
  const bool done = census_take(&census, twins->trial, error);
  twins->model_pages = (double)census.pages.count;
  for (size_t page = 0; page < census.pages.count; page++)
    twins->glyphs += (double)census.pages.items[page].glyphs;
  census_free(&census);
  return done && (twins->glyphs > 0 || error_set(error, "the text sets no glyph"));
}

// Those for both sides come first.
static bool list_plugins(const Setup *setup, bool has_callbacks, WordList *plugins, Error *error) {
  const char *const names[] = {has_callbacks ? "calibration/as-in-luatex.lua" : NULL, setup->plugin,
                               setup->luatex_plugin, "calibration/clock.lua"};
  Buffer data = {0};
  const bool found = data_folder(&data, error);
  for (size_t index = 0; found && index < COUNT_OF(names); index++)
    if (names[index]) word_list_add(plugins, "%s/%s", data.bytes, names[index]);
  buffer_free(&data);
  return found && (!plugins->failed || error_out_of_memory(error));
}

bool twins_open_luatex(Twins *twins, const Job *job, const Setup *setup, Error *error) {
  *twins = (Twins){.job = *job, .config = setup_config(setup, job->text.flags & PARAGRAPH_HAS_CJK)};
  if (setup->is_slow) twins->job.text.paragraph_count = paragraphs_of_short_text(&job->text);
  twins->is_excerpt = twins->job.text.paragraph_count < job->text.paragraph_count;
  const bool has_callbacks = twins->config.values[KNOB_CALLBACKS] != CALLBACKS_NONE;
  if (!list_plugins(setup, has_callbacks, &twins->plugins, error)) return false;
  twins->job.settings.plugins = word_list_argv(&twins->plugins);
  twins->job.settings.plugin_count = (size_t)has_callbacks + (setup->plugin != NULL);
  twins->config.plugins = twins->job.settings.plugin_count > 0;
  twins->luatex = (LuatexJob){.text = &twins->job.text,
                              .fonts = job->fonts,
                              .patterns = job->patterns,
                              .hsize = job->settings.hsize,
                              .script = job_script_options(&twins->job, &twins->config),
                              .attributes = setup->attributes,
                              .attribute_changes = setup->attribute_changes,
                              .changes_count = setup->changes_count};
  twins->luatex.script.plugin_count = twins->plugins.words.count;
  // Without it LuaTeX loads no library. The text is never code.
  twins->luatex.script.shell_escape = setup->luatex_plugin != NULL;
  return open_model(twins, error) && (twins->folder = scratch_folder_new(error)) &&
         luatex_job_write(&twins->luatex, twins->folder, error) &&
         twins_time_engine(twins, &(double){0}, error);
}

bool twins_open_pdftex(Twins *twins, const Job *job, Error *error) {
  *twins = (Twins){.job = *job, .config = config_like(LIKE_PDFTEX), .pdftex.peer = peers};
  while (strcmp(twins->pdftex.peer->name, "pdftex") != 0) twins->pdftex.peer++;
  if (job->settings.fonts.font)
    return error_set(error, "its job has Latin Modern, whatever --font says");
  Workload workload;
  if (!workload_open(&workload, job, false, error) ||
      !entrant_prepare(&twins->pdftex, &workload, error))
    return false;
  twins->engine_pages = twins->pdftex.pages;
  return open_model(twins, error);
}

void twins_close(Twins *twins) {
  word_list_free(&twins->plugins);
  scratch_folder_free(twins->folder);
  entrant_free(&twins->pdftex);
  *twins = (Twins){0};
}

bool twins_time_model(void *context, double *ns, Error *error) {
  Twins *const twins = context;
  if (!trial_run(&twins->trial, error)) return false;
  *ns = (double)twins->trial.ns / twins->glyphs;
  return true;
}

static double children_ns(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * NS_PER_SECOND +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

static bool time_pdftex(Twins *twins, double *ns, Error *error) {
  double part_ns[PART_COUNT] = {0};
  bool done = true;
  for (Part part = 0; done && part < PART_COUNT; part++) {
    Buffer output = {0};
    const double start_ns = children_ns();
    done = launch_try(&twins->pdftex.launches[part], &output, error);
    part_ns[part] = children_ns() - start_ns;
    buffer_free(&output);
  }
  *ns = part_ns[PART_WHOLE] - part_ns[PART_STARTUP];
  return done;
}

static bool time_luatex(Twins *twins, double *ns, Error *error) {
  Buffer path = {0}, figures = {0};
  buffer_format(&path, "%s/clock.txt", twins->folder);
  const bool done = luatex_job_run(&twins->luatex, twins->folder, NULL, error) &&
                    file_read(buffer_text(&path), CLOCK_FILE_BYTES, &figures, error);
  char *rest = NULL;
  *ns = strtod(buffer_text(&figures), &rest) * NS_PER_SECOND;
  twins->engine_pages = strtod(rest, NULL);
  buffer_free(&path);
  buffer_free(&figures);
  return done;
}

bool twins_time_engine(void *context, double *ns, Error *error) {
  Twins *const twins = context;
  if (!(twins->pdftex.peer ? time_pdftex : time_luatex)(twins, ns, error)) return false;
  *ns /= twins->glyphs;
  return true;
}
