#include "lua/inspect/plugin_run.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A plugin that is not there is the user's slip, not a mistake in a plugin.
static bool is_readable(const char *path, Error *error) {
  struct stat status;
  if (access(path, R_OK) != 0 || stat(path, &status) != 0)
    return error_set(error, "cannot read %s: %s", path, strerror(errno));
  return !S_ISDIR(status.st_mode) || error_set(error, "cannot read %s: %s", path, strerror(EISDIR));
}

bool plugin_run_open(PluginRun *run, const PluginJob *job, const Watcher *watcher, Error *error) {
  *run = (PluginRun){0};
  ScriptOptions options = job->script;
  options.watcher = watcher;
  for (size_t index = 0; index < options.plugin_count; index++)
    if (!is_readable(options.plugins[index], error)) return false;
  run->engine = engine_new(&job->engine, job->fonts, job->patterns, error);
  run->script = run->engine ? script_open(run->engine, &options, error) : NULL;
  return run->script != NULL;
}

void plugin_run_close(PluginRun *run) {
  script_close(run->script);
  engine_free(run->engine);
  *run = (PluginRun){0};
}
