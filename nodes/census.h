// Counts the nodes and bytes that lists hold, with each attribute list and glue spec counted once.
#pragma once

#include "base/array.h"
#include "nodes/types.h"

struct Pool;

typedef struct {
  uint64_t key; // 0 for what nothing else can share
  uint64_t nodes, bytes;
} CensusPart;

typedef ARRAY(CensusPart) CensusParts;

// The lists of one census may be in several pools, each with a number of its own.
void census_add_list(CensusParts *parts, const struct Pool *pool, uint32_t pool_number, Node list);
// Adds up the parts, and empties the array.
CensusPart census_total(CensusParts *parts);
