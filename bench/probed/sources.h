// The text of the files that a run has read.
#pragma once

#include "bench/probed/trace.h"

// From the start of a line to the end of the file; "" if there is no such line, or no such file.
const char *source_from_line(Trace *trace, FileId file, uint32_t line);
// The line alone, without the space around it, and cut short if it is long.
Name source_line(Trace *trace, FileId file, uint32_t line);
