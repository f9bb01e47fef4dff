// A plain text has no boxes, so a filter for boxes would never run. This makes some.
#pragma once

#include "engine/state.h"

typedef struct {
  const Text *text;
  uint32_t paragraphs, characters; // at most this many, and this much of each
  uint32_t current;                // from 1, while a paragraph is being set; else 0
} BoxedText;

// \vbox: filters a list and packs it.
Node boxes_stack(Engine *engine, Node list);
bool boxes_are_filtered(const Engine *engine);
// Sets the start of each paragraph as \vbox{\hbox{...}\hbox{...}} would, on the page.
bool boxes_add(Engine *engine, BoxedText *boxed, Error *error);
// If hpack_quality listens, gives it plain TeX's complaints, which the default page silences.
void boxes_report_quality(Engine *engine);
