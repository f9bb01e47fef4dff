// Texts of any length and paragraph length, cut from the words of a real one.
#pragma once

#include "engine/text/text.h"

// Starts again at the end of `source` as often as it must. The caller frees the text with
// text_free, also after a failure.
bool text_resized(Text *text, const Text *source, size_t paragraphs, size_t paragraph_characters,
                  Error *error);
