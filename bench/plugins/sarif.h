// Findings as SARIF 2.1.0, from which a forge annotates the lines.
#pragma once

#include <jansson.h>

// From a result of `check`.
json_t *sarif_of(const json_t *result);
