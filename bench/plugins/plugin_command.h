// What check and profile share: their operands, and their findings as JSON and as text.
#pragma once

#include "bench/report/result.h"
#include "lua/inspect/findings.h"
#include "lua/inspect/plugin_run.h"

typedef struct {
  Arguments arguments; // the user's, with the first operand loaded after any --plugin
  Job job;
  PluginJob plugin_job;
  json_t *result;
} PluginCommand;

// For the operands PLUGIN [TEXT]. `default_text` is a path under the bundled files. The caller ends
// the command with plugin_command_close, also after a failure.
bool plugin_command_open(PluginCommand *command, const Arguments *arguments,
                         const char *default_text, Error *error);
void plugin_command_close(PluginCommand *command);

// Copies the arguments with one more plugin, and with LuaTeX's way of shaping: by pair tables. The
// caller frees arguments->plugins.items alone, also after a failure.
bool arguments_with_plugin(const Arguments *given, const char *plugin, Arguments *arguments,
                           Error *error);

// Sets "file" and "line", or nulls for NO_SITE.
void site_describe(const Sites *sites, Site site, json_t *object);
// Sets the arrays "findings", "limits" and "notes". False when memory runs out.
bool findings_describe(const Findings *findings, const char *plugin, json_t *object);
// Shows those arrays as a compiler would print them.
void present_findings(const json_t *object, Document *document);
void present_findings_for_csv(const json_t *object, Document *document);
