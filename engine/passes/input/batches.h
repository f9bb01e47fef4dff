// Builds the common words many at a time, and hands the rest to the builder one character at a
// time.
#pragma once

#include "engine/passes/input/builder.h"

STAGE void add_text(Builder *builder, const char *at, const char *end);
