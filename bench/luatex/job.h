// A job for the installed LuaTeX that has tsbench's page, fonts, patterns and paragraphs, and no
// callbacks but those of the plugins. Its pages are built and discarded.
#pragma once

#include "base/process.h"
#include "lua/script.h"

// For its environment. Plugins may write where they like in the model, and in LuaTeX 1.15.
#define LUATEX_JOB_SETTING "openout_any=a"

typedef struct {
  const Text *text;
  FontSet *fonts;
  const Patterns *patterns; // may be NULL
  scaled hsize;
  // The callbacks, their API style, the plugins, the job's name and shell_escape are read.
  // LuaTeX has no Japanese spacing of its own: it takes CALLBACKS_SPACING, or a plugin.
  ScriptOptions script;
  uint32_t chosen_font; // that the plugins make current, while it is still in `fonts`; else 0
  bool ships_pages;     // through the back end, though to no file
  // As the knobs, for a plain text. A word is what follows a space.
  uint32_t attributes, attribute_changes;
  bool changes_count; // instead of the attribute: the same input to read, and no list to make
} LuatexJob;

// Writes the job's files into `folder`, which exists.
bool luatex_job_write(const LuatexJob *job, const char *folder, Error *error);
bool luatex_job_copy_file(const char *path, const char *copy, Error *error);
// Adds the command that runs the written job. It runs from any folder, and writes only to its own.
void luatex_job_command(const LuatexJob *job, const char *folder, WordList *words);
// The same, without the program's name and with no say in how it interacts.
void luatex_job_arguments(const LuatexJob *job, const char *folder, WordList *words);
// Runs the written job. `setting` is one more NAME=value for its environment, or NULL. If LuaTeX
// ends in an error, so does this, with the message from its log.
bool luatex_job_run(const LuatexJob *job, const char *folder, const char *setting, Error *error);
