// What `profile` and `check` run in the real engine: a document, a command, a bare plugin, or a
// package in a bundled document.
#pragma once

#include "base/process.h"
#include "bench/cli/command.h"
#include "bench/luatex/job.h"

typedef enum {
  TARGET_MODEL,
  TARGET_DOCUMENT,
  TARGET_COMMAND,
  TARGET_PLUGIN,
  TARGET_PACKAGE
} TargetKind;

typedef struct {
  TargetKind kind;
  WordList command, environment;
  Buffer name;      // as the user knows it
  Buffer package;   // the file of a package
  Buffer folder;    // where it runs; empty for here
  Buffer mirror;    // empty unless it is a document
  Buffer auxiliary; // the file that a first run leaves for the next; may be empty
  char *scratch;
  // Another name for the scratch folder, with nothing in it that a path list or kpathsea would
  // split.
  int alias_descriptor;
  char alias[48];
} Target;

// `engine` is the value of --engine, or NULL.
TargetKind target_kind(const Arguments *arguments, const char *engine);
// Refuses the options that mean nothing for it. `default_text` is as for plugin_command_open. The
// caller ends the target with target_close, also after a failure.
bool target_open(Target *target, const Arguments *arguments, const char *engine,
                 const char *default_text, Error *error);
// The job as it is, in the installed LuaTeX. It is ended likewise.
bool target_open_job(Target *target, const LuatexJob *job, Error *error);
void target_close(Target *target);
