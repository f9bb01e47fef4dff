// TeX's own account of why it stopped.
#pragma once

#include "base/process.h"

// Appends the first error that an ended TeX printed, on lines of its own. If it shows none and
// `must_explain`, its last lines stand in.
void tex_message_append(const Process *process, bool must_explain, Buffer *message);
