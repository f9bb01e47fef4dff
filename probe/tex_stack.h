// TeX's side of a stack: the files and macros that it is reading. Samples must be held back.
#pragma once

#include "probe/stack.h"

#include <stdbool.h>

// Call it wherever the engine is not interrupted. Once the format is loaded, it checks the engine
// and starts to watch definitions, calling `at_definitions` as each begins.
void tex_stack_start(void (*at_definitions)(void));

// These give nothing before that, or in an engine that is not understood.
void tex_stack_gather(Stack *stack);
// Where the innermost running macro that is not the format's was defined, and what is being read.
void tex_stack_places(Place *macro, Place *reading);
TextId tex_job_name(void);

// It never goes back.
Stage tex_stage(void);
