// Gives a Lua function its file, line and name.
#pragma once

#include "bench/probed/trace.h"

void functions_add(Trace *trace, const FunctionRecord *record);
