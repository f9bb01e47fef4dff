// One run of plugins over a text, with a watcher.
#pragma once

#include "lua/watcher.h"

typedef struct {
  EngineOptions engine;
  FontSet *fonts;
  const Patterns *patterns;
  ScriptOptions script;
  const Text *text;
} PluginJob;

typedef struct {
  Engine *engine;
  Script *script;
} PluginRun;

// Loads the plugins. The caller ends the run with plugin_run_close, also after a failure.
bool plugin_run_open(PluginRun *run, const PluginJob *job, const Watcher *watcher, Error *error);
void plugin_run_close(PluginRun *run);
