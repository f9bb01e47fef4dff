// What every run of one text shares: the text, the fonts, the patterns and the page.
#pragma once

#include "bench/cli/knobs.h"

// Its strings and its list are borrowed.
typedef struct {
  TextOptions text;
  FontOptions fonts;
  const char *language, *patterns; // NULL for the default
  scaled hsize;
  const char *const *plugins;
  size_t plugin_count;
  bool shell_escape;
  uint32_t simulated_pages; // 0 if no other process will need the text
} JobSettings;

typedef struct {
  JobSettings settings;
  Text text;
  size_t whole_paragraphs; // if the text is an excerpt, of all of it; else 0
  Buffer path;             // the file that was read
  bool is_bundled;
  Buffer piped;                    // the bytes of a text that cannot be read twice
  Buffer name;                     // TeX's job name
  bool needs_lua, uses_attributes; // as TeX input may
  FontSet *fonts;
  Patterns *patterns;
  uint64_t text_ns, fonts_ns, patterns_ns;
} Job;

// `text_name` is a path, "-" or the name of a bundled text. The caller ends the job with job_close,
// also after a failure.
bool job_open(Job *job, JobSettings settings, const char *text_name, Error *error);
void job_close(Job *job);
// Whether job_open would find the text.
bool job_text_exists(const char *text_name, Error *error);
// For a report: a bundled text's is its bare name.
const char *job_text_name(const Job *job);
// Prints what the user should know about the text and its fonts. Call it once, after a run.
void job_warn(const Job *job);

// False, with the reason, for a configuration that is impossible, or is so for this text.
bool job_check_config(const Job *job, const Config *config, Error *error);
// The cheapest configuration that reads the same font tables as `like`.
Config job_quickest_config(const Job *job, const Config *like);
EngineOptions job_engine_options(const Job *job, const Config *config);
ScriptOptions job_script_options(const Job *job, const Config *config);

// An engine, with its Lua state if it needs one: good for one engine_run.
typedef struct {
  Engine *engine;
  Script *script;
} Typesetter;

// Refuses an impossible configuration. `quiet` drops what plugins print. The caller ends the
// typesetter with typesetter_close, also after a failure.
bool typesetter_open(Typesetter *typesetter, const Job *job, const Config *config, bool quiet,
                     Error *error);
void typesetter_close(Typesetter *typesetter);
