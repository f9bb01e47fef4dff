// LaTeX joins the code that packages add to a hook into one macro, which is no package's. It also
// keeps each piece under a label, which is by default the package's name.
#pragma once

#include "probe/luatex.h"

// Whose code the level is running, as a label in brackets that stands for a file; none unless its
// macro is a hook's. Needs luatex_understands_tex, and samples held back.
Place hook_place(const Level *macro);
// Whether it holds what the document itself has added to a hook.
bool hook_is_documents(ControlSequence name);
