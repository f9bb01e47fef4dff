// What a chart must say of its figures, as it travels without the report.
#pragma once

#include "base/process.h"

#include <jansson.h>

// Adds a line for the hardware, and one for each reason to doubt the result.
void caveats_of_result(const json_t *result, WordList *lines);
