// A sample may find the engine halfway through moving an array, and a version that the probe does
// not know may keep something else where it looks. So it reads under a guard, and a fault costs
// only what it was reading.
#pragma once

#include <stdbool.h>

// `on_crash` is called for a fault of the engine's own, which then takes its course.
void guard_install(void (*on_crash)(int signal));
// False if `read` met a fault.
bool guarded(void (*read)(void *context), void *context);
