// A list of glyphs that ends where it starts, so that a walk of any length can go on from the last.
#pragma once

#include "nodes/lists.h"

// The characters repeat after a stretch, so any whole stretches have the same sum. In a layout that
// holds runs, a stretch is one run.
enum { STRETCH_GLYPHS = 125, GLYPHS_PER_KERN = 5 };

typedef struct {
  Pool *pool;
  Node *nodes; // the glyphs or runs, in the order of the ring
  uint32_t node_count, run_users;
  Node cursor;
  Node remover; // follows the cursor round, half a ring behind
} Ring;

// The loops for one layout and kind of links. The last three return the sum of what they passed.
typedef struct {
  // Makes node_count nodes, one after the other in memory.
  void (*fill)(Ring *ring);
  // Links them in the order of `nodes`.
  void (*link)(Ring *ring);
  uint64_t (*walk)(Ring *ring, uint32_t stretches);
  // Inserts a kern after every few glyphs, from the cursor on.
  uint64_t (*insert)(Ring *ring, uint32_t stretches);
  // Removes and frees them again, from the remover on.
  uint64_t (*remove)(Ring *ring, uint32_t stretches);
} RingLoops;

#define AS_RING_LOOPS(layout)                                                                      \
  extern const RingLoops ring_loops_##layout##_0, ring_loops_##layout##_1;
LAYOUTS(AS_RING_LOOPS)
