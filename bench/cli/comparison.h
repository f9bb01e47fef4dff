// From the knobs on the command line to the configurations that are compared.
#pragma once

#include "bench/cli/settings.h"

enum { MOST_CONFIGS = 4096 };

bool arguments_have_knobs(const Arguments *arguments);
// The product of the knob lists, the first list varying slowest; with no knob, the standard
// comparison. Impossible configurations are among them.
bool comparison_list(const Arguments *arguments, const Job *job, ConfigList *configs, Error *error);

// The two ends of the standard comparison.
Config config_of_tex(void);
// The bundled callbacks that do this text's work in Lua.
Callbacks callbacks_for_text(const Text *text);
