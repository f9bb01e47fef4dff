// A small model of TeX's macro processor, which feeds the same paragraph builder as plain text.
#pragma once

#include "engine/engine.h"

// A document that does this much work without moving on in its file is taken to loop for ever.
// A unit is about the cost of reading one token.
#define MACRO_WORK_LIMIT (INT64_C(1) << 31)

// Runs a FORMAT_TEX text up to its \bye, inside engine_protect. The caller finishes the last page.
void macro_run(Engine *engine, const Text *text);
void macro_run_within(Engine *engine, const Text *text, int64_t work_limit);

// Whether a text is TeX input with \directlua, or with \attribute, outside its comments.
bool macro_needs_lua(const Text *text);
bool macro_uses_attributes(const Text *text);

bool token_options_check(const TokenOptions *options, Error *error);
