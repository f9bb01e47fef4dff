// TeX's three passes in search of a paragraph's breaks.
#pragma once

#include "engine/passes/lines/candidates.h"

// How the search gets at a paragraph that starts after `head`.
typedef struct {
  void (*gather)(Gatherer *gatherer, Node head);
  void (*hyphenate)(Engine *engine,
                    Node head); // under fused passes, once the first pass has failed
} Material;

// The breaks are left in the workspace's search.
STAGE_INLINE void choose_breaks(Engine *engine, Node head, const Material *material,
                                const Parameters *parameters);

// The same for a list of nodes.
STAGE void choose_list_breaks(Engine *engine, Node head, const Parameters *parameters);
