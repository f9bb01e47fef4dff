// Keeps a command quick on a long text, by measuring only its start.
#pragma once

#include "bench/report/document.h"
#include "bench/report/result.h"

// Drops the paragraphs after the one that reaches `characters`, unless --rounds or --budget says
// how much work the user wants.
void excerpt_text(const Arguments *arguments, size_t characters, Job *job);

// For a member of "texts": says so if it is an excerpt.
void present_excerpt(const json_t *text, Document *document);
