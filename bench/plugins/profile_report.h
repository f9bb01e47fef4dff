// A profile as JSON, as tables and as folded stacks. docs/plugins.md lists the keys.
#pragma once

#include "bench/plugins/plugin_command.h"
#include "lua/profile/profile.h"

// `plain_ns` is the time of one run with the plugin but without the profiler.
json_t *profile_json(const Profile *profile, double plain_ns);
void present_profile(const json_t *result, Document *document);
// One row for each stack, with its number of samples.
void profile_write_folded(const Profile *profile, FILE *stream);
