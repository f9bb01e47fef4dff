// Reads kerns straight from a face's GPOS table. Asking HarfBuzz to shape each pair takes ten times
// as long, and a book has a thousand pairs.
#pragma once

#include "engine/fonts/face.h"

typedef struct KernTable KernTable;

// For the lookups that `plan` applies. NULL if it does anything but adjust pairs, or memory runs
// out.
KernTable *kern_table_new(const Face *face, hb_shape_plan_t *plan);
void kern_table_free(KernTable *table);

// Finds how far the plan moves `right` from `left`, in font units. False if only shaping can tell.
bool kern_table_find(const KernTable *table, uint32_t left, uint32_t right, int32_t *kern);
