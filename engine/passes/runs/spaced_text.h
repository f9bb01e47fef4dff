// Writes the cells of a text whose words end at spaces, many at a time.
#pragma once

#include "engine/passes/runs/writer.h"

STAGE void add_spaced_text(CellWriter *writer, const Source *source, const char *text,
                           size_t length);
