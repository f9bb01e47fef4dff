// --like: the knobs' values that stand for a real engine, and which mechanisms go together.
#pragma once

#include "bench/cli/knobs.h"

typedef uint64_t KnobSet; // a bit for each

Config config_like(Like like);
// Gives each knob that is not in `given` the value of the configuration's --like, but for the
// mechanisms that the given knobs leave no place for.
void config_apply_like(Config *config, KnobSet given);
// What each knob would be if it alone had not been given.
Config config_defaults_of(const Config *config);

// Turns off the mechanisms that could have no effect, and says whether there were any.
bool config_drop_idle_mechanisms(Config *config);
// Refuses those.
bool config_check_mechanisms(const Config *config, Error *error);
