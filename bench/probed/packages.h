// Which package a file belongs to.
#pragma once

#include "bench/probed/trace.h"

void packages_init(Trace *trace);
void packages_name_kernel(Trace *trace);
// Finds or adds the file that the engine knows by `name`. `parent` is the one that asked for it.
FileId packages_add_file(Trace *trace, Name name, FileId parent);
