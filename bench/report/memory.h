// Memory for JSON.
#pragma once

#include "base/memory.h"

// Makes Jansson end the program as result_allocate does. Left to fail, its parser writes past a
// buffer.
void result_guard_memory(void);
