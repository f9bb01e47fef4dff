#include "engine/passes/lines/candidates.h"

#include "engine/mechanisms/font_tables.h"
#include "engine/passes/lines/measuring.h"

size_t gathered(const Gatherer *gatherer) {
  return (size_t)(gatherer->next - gatherer->search->candidates.items);
}

void reserve_candidates(Gatherer *gatherer, size_t wanted) {
  if (LIKELY((size_t)(gatherer->limit - gatherer->next) >= wanted)) return;
  Search *const search = gatherer->search;
  const size_t count = gathered(gatherer);
  RESERVE_OR_FAIL(gatherer->engine, &search->candidates, count + wanted);
  gatherer->next = search->candidates.items + count;
  gatherer->limit = search->candidates.items + search->candidates.capacity;
}

int16_t candidate_penalty(int32_t penalty) {
  return (int16_t)(penalty < -INFINITE_PENALTY ? -INFINITE_PENALTY : penalty);
}

// A break at the current totals, with nothing discarded after it so far.
ALWAYS_INLINE Candidate *add_candidate(Gatherer *gatherer, Node node, int32_t penalty) {
  reserve_candidates(gatherer, 1);
  *gatherer->next = (Candidate){.end = gatherer->totals,
                                .start = gatherer->totals,
                                .end_infinite = gatherer->infinite,
                                .start_infinite = gatherer->infinite,
                                .place = node,
                                .penalty = candidate_penalty(penalty)};
  return gatherer->next++;
}

NEVER_INLINE uint16_t add_infinite_stretch(Engine *engine, const GlueSpec *spec) {
  Search *const search = &engine->workspace->search;
  if (search->infinite.count > UINT16_MAX)
    pool_fail(&engine->pool, "a paragraph may hold at most %d glues of infinite stretch",
              UINT16_MAX);
  InfiniteStretch sums = search->infinite.items[search->infinite.count - 1];
  sums.by_order[spec->stretch_order - 1] += spec->stretch;
  PUSH_OR_FAIL(engine, &search->infinite, sums);
  return (uint16_t)(search->infinite.count - 1);
}

// Infinite shrink counts as finite, as in TeX.
ALWAYS_INLINE void pass_glue(Gatherer *gatherer, const GlueSpec *spec) {
  gatherer->totals.width += spec->width;
  gatherer->totals.shrink += spec->shrink;
  if (LIKELY(spec->stretch_order == ORDER_NORMAL))
    gatherer->totals.stretch += spec->stretch;
  else
    gatherer->infinite = add_infinite_stretch(gatherer->engine, spec);
}

// Lines from the breaks that are still open start after the discardable node that was just passed.
ALWAYS_INLINE void close_breaks(Gatherer *gatherer) {
  for (Candidate *candidate = gatherer->next - gatherer->open; candidate < gatherer->next;
       candidate++) {
    candidate->start = gatherer->totals;
    candidate->start_infinite = gatherer->infinite;
  }
}

ALWAYS_INLINE int32_t break_penalty(Gatherer *gatherer, Node node, NodeType type) {
  const Pool *const pool = &gatherer->engine->pool;
  if (type == NODE_PENALTY) return penalty_value(pool, node);
  if (type == NODE_MATH) gatherer->in_formula = node_subtype(pool, node) == MATH_BEGIN;
  const Node next = node_next(pool, node);
  const bool breaks =
      type == NODE_GLUE ? gatherer->glue_breaks : next && node_type(pool, next) == NODE_GLUE;
  return breaks && !gatherer->in_formula ? 0 : INFINITE_PENALTY;
}

ALWAYS_INLINE void gather_discardable(Gatherer *gatherer, Node node, NodeType type) {
  const Pool *const pool = &gatherer->engine->pool;
  const int32_t penalty = break_penalty(gatherer, node, type);
  if (penalty < INFINITE_PENALTY) {
    add_candidate(gatherer, node, penalty);
    gatherer->open++;
  }
  if (type == NODE_KERN) {
    gatherer->totals.width += kern_width(pool, node);
  } else if (type != NODE_PENALTY) {
    const GlueSpec spec = spacing_of(pool, node);
    pass_glue(gatherer, &spec);
  }
  gatherer->glue_breaks = false;
  const Node next = node_next(pool, node);
  if (!next || LIKELY(node_is_glyph(pool, next)) || !is_discardable(pool, next))
    close_breaks(gatherer);
}

// Of a glyph, kern, box or rule: what a discretionary may hold.
ALWAYS_INLINE scaled_sum rigid_width(const Engine *engine, Node node) {
  const Pool *const pool = &engine->pool;
  if (node_is_glyph(pool, node))
    return UNLIKELY(engine->font_tables)
               ? font_tables_width(engine->font_tables, glyph_code(pool, node))
               : engine_character(engine, glyph_code(pool, node))->width;
  return node_type(pool, node) == NODE_KERN ? kern_width(pool, node)
                                            : solid_dimensions(pool, node).width;
}

ALWAYS_INLINE scaled_sum part_width(const Engine *engine, Node disc, DiscPart part) {
  const Pool *const pool = &engine->pool;
  scaled_sum width = 0;
  for (Node node = disc_list(pool, disc, part); node; node = node_next(pool, node))
    width += rigid_width(engine, node);
  return width;
}

// Returns whether it made a break after which discardable nodes vanish.
ALWAYS_INLINE bool gather_disc(Gatherer *gatherer, Node disc) {
  Engine *const engine = gatherer->engine;
  const Pool *const pool = &engine->pool;
  const scaled_sum replace = part_width(engine, disc, DISC_REPLACE);
  const bool breaks = (gatherer->with_patterns || node_subtype(pool, disc) < DISC_REGULAR) &&
                      disc_penalty(pool, disc) < INFINITE_PENALTY;
  if (breaks) {
    Candidate *const candidate = add_candidate(gatherer, disc, disc_penalty(pool, disc));
    candidate->hyphenated = true;
    candidate->end.width += part_width(engine, disc, DISC_PRE);
    candidate->start.width += replace - part_width(engine, disc, DISC_POST);
  }
  gatherer->totals.width += replace;
  return breaks && !disc_list(pool, disc, DISC_POST);
}

void add_finite_glue(Totals *totals, const GlueSpec *glue) {
  totals->width += glue->width;
  totals->stretch += glue->stretch;
  totals->shrink += glue->shrink;
}

// Writes a candidate at a joint with finite glue, and moves the totals past that.
ALWAYS_INLINE void write_joint(Candidate *candidate, Totals *totals, const GlueSpec *glue,
                               Candidate rest) {
  rest.end = *totals;
  add_finite_glue(totals, glue);
  rest.start = *totals;
  *candidate = rest;
}

NEVER_INLINE void gather_node(Gatherer *gatherer, Node node) {
  const Pool *const pool = &gatherer->engine->pool;
  const NodeType type = node_type(pool, node);
  if (is_discardable(pool, node)) {
    gather_discardable(gatherer, node, type);
  } else {
    gatherer->open = type == NODE_DISC && gather_disc(gatherer, node);
    gatherer->totals.width += rigid_width(gatherer->engine, node);
    gatherer->glue_breaks = type != NODE_LOCAL_PAR && type != NODE_DIR;
  }
}

// Takes the nodes that a skim left, and returns the node after the last of them.
ALWAYS_INLINE Node gather_stops(Gatherer *gatherer, const Stop *stop, const Stop *last,
                                Node after_stop, scaled_sum skimmed) {
  const Engine *const engine = gatherer->engine;
  const Pool *const pool = &engine->pool;
  scaled_sum counted = 0;
  for (; stop < last; stop++) {
    gatherer->totals.width += stop->width - counted;
    counted = stop->width;
    const Node node = stop->node;
    const bool follows_skimmed = node != after_stop;
    after_stop = node_next(pool, node);
    GlueSpec spec = {0};
    const bool is_ordinary = node_is_ordinary_glue(pool, node, &spec);
    if (follows_skimmed) gatherer->open = 0;
    gatherer->glue_breaks |= follows_skimmed;
    // A space between two words, without the general case's bookkeeping.
    if (LIKELY(is_ordinary && gatherer->glue_breaks && !gatherer->open && !gatherer->in_formula &&
               after_stop && node_is_glyph(pool, after_stop))) {
      reserve_candidates(gatherer, 1);
      write_joint(gatherer->next++, &gatherer->totals, &spec,
                  (Candidate){.end_infinite = gatherer->infinite,
                              .start_infinite = gatherer->infinite,
                              .place = node});
    } else {
      gather_node(gatherer, node);
    }
  }
  gatherer->totals.width += skimmed - counted;
  return after_stop;
}

// Where each glyph must be looked up in its font, there is nothing to skim.
NEVER_INLINE void gather_one_by_one(Gatherer *gatherer, Node list) {
  Engine *const engine = gatherer->engine;
  const Pool *const pool = &engine->pool;
  for (; list; list = node_next(pool, list), engine->counters.nodes_walked++) {
    if (!node_is_glyph(pool, list)) {
      gather_node(gatherer, list);
      continue;
    }
    gatherer->totals.width += font_tables_width(engine->font_tables, glyph_code(pool, list));
    gatherer->open = 0;
    gatherer->glue_breaks = true;
  }
}

void gather_list(Gatherer *gatherer, Node list) {
  if (UNLIKELY(gatherer->engine->font_tables)) {
    gather_one_by_one(gatherer, list);
    return;
  }
  for (Node after_stop = list; list;) {
    Stop stops[SKIM_NODES];
    Dimensions skimmed = {0};
    const Stop *const last = skim(gatherer->engine, &list, &skimmed, stops, false);
    after_stop = gather_stops(gatherer, stops, last, after_stop, skimmed.width);
  }
}

Gatherer start_gathering(Engine *engine, bool with_patterns) {
  Search *const search = &engine->workspace->search;
  RESERVE_OR_FAIL(engine, &search->candidates, 1);
  search->infinite.count = 0;
  PUSH_OR_FAIL(engine, &search->infinite, (InfiniteStretch){0});
  return (Gatherer){.engine = engine,
                    .search = search,
                    .with_patterns = with_patterns,
                    .next = search->candidates.items,
                    .limit = search->candidates.items + search->candidates.capacity};
}

void finish_gathering(Gatherer *gatherer) {
  add_candidate(gatherer, NO_NODE, -INFINITE_PENALTY);
  gatherer->search->candidates.count = gathered(gatherer);
  gatherer->engine->counters.break_candidates += gatherer->search->candidates.count;
}
