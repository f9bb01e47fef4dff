// Finds damage in a font file. HarfBuzz takes a table that is cut short or unsound for an empty
// one, and so would give wrong widths in silence.
#pragma once

#include "engine/fonts/face.h"

// Whether the file starts as a WOFF or WOFF2 one does.
bool is_web_font(const char *path);

// Every table must lie inside the file, and those that are read must match their checksums. The
// outlines are most of a file, so their checksum is a check of its own.
bool face_check_tables(const Face *face, Error *error);
bool face_check_outlines(const Face *face, Error *error);
