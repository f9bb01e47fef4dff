// Writing a whole file at once.
#pragma once

#include "base/buffer.h"

// A buffer that has `failed` is reported as lack of memory.
bool file_save_in(const char *folder, const char *name, const Buffer *contents, Error *error);
