// Whether the patterns suit a text.
#pragma once

#include "engine/language/patterns.h"
#include "engine/text/text.h"

// False, with a warning to show, if much of the text is in a script that the patterns lack.
// Chinese and Japanese need none. It reads a sample, so its time does not grow with the text.
bool patterns_cover_text(const Patterns *patterns, const Text *text, Error *warning);
