// How time and memory grow as the document, or the paragraph, doubles again and again.
#pragma once

#include "bench/cli/settings.h"

typedef enum { SERIES_DOCUMENT, SERIES_PARAGRAPH, SERIES_COUNT } SeriesKind;

// Appends one member to the result's "series".
bool series_measure(const Arguments *arguments, const Job *job, SeriesKind kind, json_t *result,
                    Error *error);
