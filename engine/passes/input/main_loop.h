// TeX's main loop, for --input tokens: it takes one token, and jumps by its category. Under fused
// passes a letter also consults the font about the one before it.
#pragma once

#include "engine/passes/input/builder.h"

STAGE void add_token_by_token(Builder *builder, const char *at, const char *end);
