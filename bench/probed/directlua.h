// Finds the lines of Lua code that stands in a TeX file. TeX runs its lines together, so Lua has it
// all on line 1. Here it is compiled again from the file, with its lines, and the function that has
// the same place in it and as many instructions is taken for the same.
#pragma once

#include "bench/probed/trace.h"

// Looks at the pieces of code that start at or before `line`, the nearest first. If one has the
// function, it sets that one's file and lines.
bool directlua_find(Trace *trace, FileId file, uint32_t line, const FunctionRecord *record,
                    TracedFunction *function);
// Likewise in all of the file, among the pieces that run at once, or else as a page is shipped.
bool directlua_search(Trace *trace, FileId file, bool is_late, const FunctionRecord *record,
                      TracedFunction *function);
// For code that macros have changed too much: puts all of it on the first line of a piece of code
// that reaches to `line`. If `is_in_macro`, the nearest piece will do, or else `line` itself.
void directlua_guess(Trace *trace, FileId file, uint32_t line, bool is_in_macro,
                     TracedFunction *function);
// The line at which the nearest piece of code, as for directlua_find, fails to compile; else 0.
uint32_t directlua_error_line(Trace *trace, FileId file, uint32_t line);
