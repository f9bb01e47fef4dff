// Marks where lines may break in scripts that TeX's rules do not cover, and where they may not:
// before a combining mark.
#pragma once

#include "base/buffer.h"
#include "engine/text/text.h"

// Two of the code points that Unicode keeps for a program's own use.
enum { WORD_BREAK_MARKER = 0xFDD0, TIE_MARKER = 0xFDD1 };

// A paragraph with neither flag gets no markers.
enum { PARAGRAPH_NEEDS_MARKERS = PARAGRAPH_HAS_UNSPACED | PARAGRAPH_HAS_LOOSE_MARK };

// A zeroed one is ready. ICU is loaded for the first paragraph that needs it.
typedef struct {
  struct WordFinder *words;
  const char *bytes; // of the paragraph
  Buffer edits;      // one for each of them
  Buffer marked;
} BreakMarker;

bool break_marker_read(BreakMarker *marker, const Paragraph *paragraph, Error *error);
// Replaces a stretch of that paragraph by a padded copy with markers, valid until the next call.
bool break_marker_apply(BreakMarker *marker, const char **start, const char **end, Error *error);
void break_marker_free(BreakMarker *marker);
