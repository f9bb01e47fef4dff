// The build compiles this file once for each layout and kind of links, and names the table with
// VARIANT_NAME. A run holds ideographs, which take a cell each.
#pragma once

#include "bench/micro/rigs/ring.h"

enum { FIRST_IDEOGRAPH = 0x4E00 };

static void fill(Ring *ring) {
  Pool *const pool = ring->pool;
  for (uint32_t index = 0; index < ring->node_count; index++)
    ring->nodes[index] = pool_layout(pool)->holds_runs
                             ? run_new(pool, STRETCH_GLYPHS, &ring->run_users, NO_NODE)
                             : glyph_new(pool, 0, GLYPH_CHARACTER, pool->default_rules, NO_NODE);
}

static void link_ring(Ring *ring) {
  Pool *const pool = ring->pool;
  Node before = ring->nodes[ring->node_count - 1];
  for (uint32_t index = 0; index < ring->node_count; index++) {
    const Node node = ring->nodes[index];
    node_couple(pool, before, node);
    before = node;
    if (!pool_layout(pool)->holds_runs) {
      glyph_set_code(pool, node, FIRST_IDEOGRAPH + index % STRETCH_GLYPHS);
      continue;
    }
    Run *const run = run_of(pool, node);
    for (run->end = 0; run->end < STRETCH_GLYPHS; run->end++)
      run->cells[run->end] = (Cell){.word = FIRST_IDEOGRAPH + run->end};
  }
  ring->cursor = ring->remover = ring->nodes[0];
}

ALWAYS_INLINE uint64_t sum_of_run(const Run *run) {
  uint64_t sum = 0;
  for (uint32_t index = run->first; index < run->end; index++)
    sum += code_character(run->cells[index].word);
  return sum;
}

static uint64_t walk(Ring *ring, uint32_t stretches) {
  const Pool *const pool = ring->pool;
  const bool holds_runs = pool_layout(pool)->holds_runs;
  uint64_t sum = 0;
  Node node = ring->cursor;
  for (uint32_t left = stretches * (holds_runs ? 1 : STRETCH_GLYPHS); left; left--) {
    sum += holds_runs ? sum_of_run(run_of(pool, node)) : glyph_character(pool, node);
    node = node_next(pool, node);
  }
  ring->cursor = ring->remover = node;
  return sum;
}

// Returns the last of the glyphs that stand before a kern.
ALWAYS_INLINE Node pass_glyphs(const Pool *pool, Node node, uint64_t *sum) {
  *sum += glyph_character(pool, node);
  for (uint32_t left = GLYPHS_PER_KERN - 1; left; left--) {
    node = node_next(pool, node);
    *sum += glyph_character(pool, node);
  }
  return node;
}

ALWAYS_INLINE Node add_kern(Pool *pool, Node before) {
  const Node kern = kern_new(pool, KERN_FONT, 1, NO_NODE);
  node_insert_after(pool, before, kern);
  return kern;
}

// Returns the kern's width.
ALWAYS_INLINE uint64_t drop_kern(Pool *pool, Node before) {
  const Node kern = node_remove_after(pool, before);
  const scaled width = kern_width(pool, kern);
  node_free_leaf(pool, kern, NODE_KERN);
  return (uint64_t)width;
}

// A node can stand only between runs, so the run is cut at each kern. Returns the last kern.
ALWAYS_INLINE Node split_run(Ring *ring, Node node, uint64_t *sum) {
  Pool *const pool = ring->pool;
  Run *const run = run_of(pool, node);
  *sum += sum_of_run(run);
  Node kern = add_kern(pool, node);
  for (uint32_t first = GLYPHS_PER_KERN; first < run->end; first += GLYPHS_PER_KERN) {
    const Node piece = run_new(pool, GLYPHS_PER_KERN, &ring->run_users, NO_NODE);
    memcpy(run_of(pool, piece)->cells, run->cells + first, GLYPHS_PER_KERN * sizeof(Cell));
    run_of(pool, piece)->end = GLYPHS_PER_KERN;
    node_insert_after(pool, kern, piece);
    kern = add_kern(pool, piece);
  }
  run->end = GLYPHS_PER_KERN;
  return kern;
}

ALWAYS_INLINE void join_run(Ring *ring, Node node, uint64_t *sum) {
  Pool *const pool = ring->pool;
  Run *const run = run_of(pool, node);
  for (*sum += drop_kern(pool, node); run->end < STRETCH_GLYPHS; *sum += drop_kern(pool, node)) {
    const Node piece = node_remove_after(pool, node);
    memcpy(run->cells + run->end, run_of(pool, piece)->cells, GLYPHS_PER_KERN * sizeof(Cell));
    run->end += GLYPHS_PER_KERN;
    ring->run_users--;
    node_free_shell(pool, piece, run_words(pool, GLYPHS_PER_KERN));
  }
  *sum += sum_of_run(run);
}

ALWAYS_INLINE uint32_t edit_steps(const Pool *pool, uint32_t stretches) {
  return stretches * (pool_layout(pool)->holds_runs ? 1 : STRETCH_GLYPHS / GLYPHS_PER_KERN);
}

static uint64_t insert_kerns(Ring *ring, uint32_t stretches) {
  Pool *const pool = ring->pool;
  uint64_t sum = 0;
  Node node = ring->cursor;
  for (uint32_t left = edit_steps(pool, stretches); left; left--)
    node = node_next(pool, pool_layout(pool)->holds_runs
                               ? split_run(ring, node, &sum)
                               : add_kern(pool, pass_glyphs(pool, node, &sum)));
  ring->cursor = node;
  return sum;
}

static uint64_t remove_kerns(Ring *ring, uint32_t stretches) {
  Pool *const pool = ring->pool;
  uint64_t sum = 0;
  Node node = ring->remover;
  for (uint32_t left = edit_steps(pool, stretches); left; left--) {
    if (pool_layout(pool)->holds_runs) {
      join_run(ring, node, &sum);
    } else {
      node = pass_glyphs(pool, node, &sum);
      sum += drop_kern(pool, node);
    }
    node = node_next(pool, node);
  }
  ring->remover = node;
  return sum;
}

const RingLoops VARIANT_NAME = {fill, link_ring, walk, insert_kerns, remove_kerns};
