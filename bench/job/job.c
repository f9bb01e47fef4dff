#include "bench/job/job.h"

#include "base/files.h"
#include "base/shell.h"
#include "bench/cli/like.h"
#include "bench/job/work_clock.h"
#include "bench/probed/dialect.h"
#include "engine/language/coverage.h"
#include "engine/macro/macro.h"
#include "engine/variants.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_missing(const char *name, Buffer *folder, Error *error) {
  Buffer names = {0};
  glob_t found = {0};
  buffer_append_text(folder, "*.t[ex][xt]");
  if (glob(buffer_text(folder), 0, NULL, &found) == 0)
    for (size_t index = 0; index < found.gl_pathc; index++)
      buffer_format(&names, "%s%s", index ? ", " : "; the bundled texts are ",
                    basename(found.gl_pathv[index]));
  globfree(&found);
  error_set(error, "cannot read %s: %s%s", name, strerror(ENOENT), buffer_text(&names));
  buffer_free(&names);
  return false;
}

static bool find_text(Job *job, const char *name, Error *error) {
  job->is_bundled =
      *name && strcmp(name, "-") != 0 && !strchr(name, '/') && access(name, F_OK) != 0;
  if (job->is_bundled) {
    Error ignored;
    if (!data_folder(&job->path, &ignored))
      return error_set(error, "cannot read %s: %s", name, strerror(ENOENT));
    buffer_append_text(&job->path, "/corpora/");
  }
  const size_t folder_length = job->path.length;
  buffer_append_text(&job->path, name);
  const char *const file = strcmp(name, "-") == 0 ? "texput" : basename(name);
  const char *const extension = strrchr(file, '.');
  buffer_append(&job->name, file, extension ? (size_t)(extension - file) : strlen(file));
  if (job->path.failed || job->name.failed) return error_out_of_memory(error);
  if (!job->is_bundled || access(job->path.bytes, F_OK) == 0) return true;
  job->path.length = folder_length;
  return refuse_missing(name, &job->path, error);
}

static bool read_text(Job *job, Error *error) {
  const TextOptions options = job->settings.text;
  const char *const path = buffer_text(&job->path);
  const bool is_standard = strcmp(path, "-") == 0;
  struct stat status;
  // Such a name as /dev/stdin means something else to another process.
  const bool is_piped = is_standard || strncmp(path, "/dev/", strlen("/dev/")) == 0 ||
                        (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
  if (!is_piped || !job->settings.simulated_pages)
    return text_read(&job->text, path, &options, error);
  return file_read(path, TEXT_LIMIT_BYTES, &job->piped, error) &&
         text_from_bytes(&job->text, is_standard ? "standard input" : path,
                         buffer_text(&job->piped), job->piped.length, &options, error);
}

static bool refuse_document(const char *name, Error *error) {
  Buffer command = {0};
  buffer_append_text(&command, "tsbench profile");
  shell_append_word(&command, name);
  error_set(error,
            "%s is a LaTeX or ConTeXt document, which the model cannot set. To see where its "
            "time goes in the real engine, run: %s",
            name, buffer_text(&command));
  buffer_free(&command);
  return false;
}

bool job_open(Job *job, JobSettings settings, const char *text_name, Error *error) {
  *job = (Job){.settings = settings};
  WorkClock start = work_clock_start();
  if (!find_text(job, text_name, error) || !read_text(job, error)) return false;
  if (job->text.format == FORMAT_TEX && dialect_of(job->text.bytes) != DIALECT_PLAIN)
    return refuse_document(text_name, error);
  job->needs_lua = macro_needs_lua(&job->text);
  job->uses_attributes = macro_uses_attributes(&job->text);
  job->text_ns = work_clock_ns(&start);

  start = work_clock_start();
  settings.fonts.text_has_cjk = job->text.flags & PARAGRAPH_HAS_CJK;
  job->fonts = font_set_open(&settings.fonts, error);
  if (!job->fonts) return false;
  job->fonts_ns = work_clock_ns(&start);

  start = work_clock_start();
  job->patterns = patterns_open(settings.language, settings.patterns, error);
  job->patterns_ns = work_clock_ns(&start);
  return job->patterns != NULL;
}

void job_close(Job *job) {
  if (job->patterns) patterns_free(job->patterns);
  if (job->fonts) font_set_free(job->fonts);
  text_free(&job->text);
  buffer_free(&job->path);
  buffer_free(&job->piped);
  buffer_free(&job->name);
  *job = (Job){0};
}

bool job_text_exists(const char *text_name, Error *error) {
  Job job = {0};
  const bool exists = find_text(&job, text_name, error) &&
                      (strcmp(text_name, "-") == 0 || access(buffer_text(&job.path), R_OK) == 0 ||
                       error_set(error, "cannot read %s: %s", text_name, strerror(errno)));
  job_close(&job);
  return exists;
}

const char *job_text_name(const Job *job) {
  return job->is_bundled ? basename(job->path.bytes) : job->text.name;
}

void job_warn(const Job *job) {
  Buffer missing = {0};
  if (font_set_describe_missing(job->fonts, &job->text, &missing))
    fprintf(stderr, "tsbench: warning: %s\n", buffer_text(&missing));
  buffer_free(&missing);
  Error warning;
  if (!patterns_cover_text(job->patterns, &job->text, &warning))
    fprintf(stderr, "tsbench: warning: %s\n", warning.message);
  if (job->text.dropped_controls)
    fprintf(stderr, "tsbench: warning: %s: dropped %zu control or unassigned characters\n",
            job->text.name, job->text.dropped_controls);
}

EngineOptions job_engine_options(const Job *job, const Config *config) {
  EngineOptions options = config_engine_options(config, job->settings.hsize);
  options.storage.guarded |= job->needs_lua;
  options.storage.attributes |= job->needs_lua || job->uses_attributes;
  return options;
}

static void announce_compiling(void) {
  fputs("tsbench: compiling a new variant, which is then kept\n", stderr);
}

bool job_check_config(const Job *job, const Config *config, Error *error) {
  const EngineOptions options = job_engine_options(job, config);
  if (config->values[KNOB_SHAPER] == SHAPER_PLUGIN && !config->plugins)
    return error_set(error, "--shaper plugin needs a --plugin that shapes");
  if (!engine_check_threads(&options, &job->text, error)) return false;
  if (options.passes == PASSES_FUSED && config->values[KNOB_CALLBACKS] == CALLBACKS_ALL)
    return error_set(error, "fused passes cannot be replaced by callbacks");
  if (engine_hyphenates_on_demand(&options) && config->values[KNOB_CALLBACKS] == CALLBACKS_ALL)
    return error_set(error, "the callbacks hyphenate every word, not only those that need it");
  if (options.word_cache == WORD_CACHE_ON && config->values[KNOB_CALLBACKS] == CALLBACKS_ALL)
    return error_set(error,
                     "the word cache cannot hold what callbacks hyphenate, ligature and kern");
  // A variant is compiled here, so that it counts in no time or budget.
  Layout layout;
  return storage_layout(&options.storage, &layout, error) &&
         config_check_mechanisms(config, error) && token_options_check(&options.tokens, error) &&
         variant_passes(&layout, announce_compiling, error);
}

Config job_quickest_config(const Job *job, const Config *like) {
  Config config = config_default();
  config.values[KNOB_LAYOUT] = LAYOUT_ID_runs;
  config.values[KNOB_PASSES] = PASSES_FUSED;
  config.values[KNOB_SHAPER] = job_engine_options(job, like).shaper;
  // TeX input may lean on Lua, and on a plugin.
  return job->text.format == FORMAT_TEX ? *like : config;
}

ScriptOptions job_script_options(const Job *job, const Config *config) {
  return (ScriptOptions){.callbacks = config->values[KNOB_CALLBACKS],
                         .api = config->values[KNOB_LUA_API],
                         .collector = config->values[KNOB_GC],
                         .heap = config->values[KNOB_LUA_HEAP],
                         .plugins = job->settings.plugins,
                         .plugin_count = config->plugins ? job->settings.plugin_count : 0,
                         .job_name = buffer_text(&job->name),
                         .shell_escape = job->settings.shell_escape};
}

bool typesetter_open(Typesetter *typesetter, const Job *job, const Config *config, bool quiet,
                     Error *error) {
  *typesetter = (Typesetter){0};
  if (!job_check_config(job, config, error)) return false;
  const EngineOptions options = job_engine_options(job, config);
  typesetter->engine = engine_new(&options, job->fonts, job->patterns, error);
  if (!typesetter->engine) return false;
  if (!options.storage.guarded) return true;
  ScriptOptions script = job_script_options(job, config);
  script.quiet = quiet;
  typesetter->script = script_open(typesetter->engine, &script, error);
  return typesetter->script != NULL;
}

void typesetter_close(Typesetter *typesetter) {
  if (typesetter->script) script_close(typesetter->script);
  engine_free(typesetter->engine);
  *typesetter = (Typesetter){0};
}
