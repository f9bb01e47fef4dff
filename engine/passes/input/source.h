// Takes a source, with its text and what stands between the characters, into a list.
#pragma once

#include "engine/passes/input/builder.h"

// For appending the source to the list after `head`. `read_tokens` may be NULL.
STAGE_INLINE Builder start_builder(Engine *engine, Node head, const Source *source,
                                   TokenReader *read_tokens);

// Returns the new tail, and ends the builder.
STAGE Node build_list(Builder *builder, const Source *source);
