// Keeps a command quick on a long text, by measuring only its start.
#pragma once

#include "bench/report/document.h"
#include "bench/report/result.h"

// Drops the paragraphs after the one that reaches `characters`, unless --rounds or --budget says
// how much work the user wants. Returns how many there were, if it dropped any; else 0.
size_t excerpt_text(const Arguments *arguments, size_t characters, Text *text);

// For a member of "texts": says so if it is an excerpt.
void present_excerpt(const json_t *text, Document *document);
