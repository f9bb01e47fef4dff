#include "engine/passes/lines/choosing.h"

#include "engine/breaking/active_list.h"
#include "engine/passes/glyphs/on_demand.h"
#include "engine/passes/lines/candidates.h"

static inline bool try_pass(Engine *engine, const Parameters *parameters, SearchPass pass) {
  engine->counters.break_passes++;
  Search *const search = &engine->workspace->search;
  const SearchResult result = UNLIKELY(engine->options.mechanisms.breaker == BREAKER_LIST)
                                  ? search_active_list(search, &engine->pool, parameters, pass)
                                  : search_breaks(search, parameters, pass);
  if (result == SEARCH_OUT_OF_MEMORY) pool_out_of_memory(&engine->pool);
  return result == SEARCH_FOUND;
}

static inline void gather(Engine *engine, Node head, const Material *material, bool with_patterns) {
  Gatherer gatherer = start_gathering(engine, with_patterns);
  material->gather(&gatherer, head);
  finish_gathering(&gatherer);
}

void choose_breaks(Engine *engine, Node head, const Material *material,
                   const Parameters *parameters) {
  engine_phase(engine, PHASE_BREAK);
  if (parameters->pretolerance >= 0) {
    gather(engine, head, material, false);
    if (try_pass(engine, parameters, (SearchPass){.threshold = parameters->pretolerance})) return;
  }
  if (engine->workspace->hyphenates_on_demand) {
    engine_phase(engine, PHASE_HYPHENATE);
    material->hyphenate(engine, head);
    engine_phase(engine, PHASE_BREAK);
  }
  gather(engine, head, material, true);
  const scaled emergency = parameters->emergencystretch;
  if (!try_pass(engine, parameters, (SearchPass){parameters->tolerance, 0, emergency <= 0}))
    try_pass(engine, parameters, (SearchPass){parameters->tolerance, emergency, true});
}

static void gather_nodes(Gatherer *gatherer, Node head) {
  gather_list(gatherer, node_next(&gatherer->engine->pool, head));
}

static void hyphenate_nodes(Engine *engine, Node head) {
  hyphenate_on_demand(engine, head, true);
}

void choose_list_breaks(Engine *engine, Node head, const Parameters *parameters) {
  choose_breaks(engine, head, &(Material){gather_nodes, hyphenate_nodes}, parameters);
}
