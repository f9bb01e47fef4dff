// Searches all that the engine keeps. That is slow, so it is done only on suspicion.
#include "base/map.h"
#include "probe/check/checker.h"

enum { VAIN_SEARCHES = 8 }; // for one line

bool each_engine_list(lua_State *lua, bool has_top_of_nest, bool (*visit)(void *context, Node list),
                      void *context) {
  bool is_done = visit(context, engine_page().head);
  for (uint32_t level = 0; !is_done && level < engine_nest_top() + has_top_of_nest; level++)
    is_done = visit(context, engine_nest(lua, level).head);
  for (uint32_t number = 0; !is_done && number < BOX_REGISTERS; number++) {
    const Node box = engine_box(lua, number);
    is_done = box && visit(context, box);
  }
  return is_done;
}

static bool is_same(void *wanted, Node list) {
  return list == *(const Node *)wanted;
}

static bool may_search(Site site) {
  static Map searches;
  const uint32_t done = map_get(&searches, site);
  if (done < VAIN_SEARCHES) checker_require(map_set(&searches, site, done + 1));
  return done < VAIN_SEARCHES;
}

bool is_in_register(lua_State *lua, Node box, Site site) {
  return history_of(box)->was_in_register && may_search(site) &&
         each_engine_list(lua, false, is_same, &box);
}

// It leaves out what the last walk has met, and so cannot go round.
static bool holds(void *wanted, Node list) {
  for (Node node = list; node_is_sound(node); node = node_next(node)) {
    if (node == *(const Node *)wanted) return true;
    if (mark_of(node)->stamp == checker.stamp) return false;
    mark_of(node)->stamp = checker.stamp;
    const Sublists *const sublists = node_sublists(node);
    for (uint32_t index = 0; index < sublists->count; index++)
      if (holds(wanted, (Node)node_half(node, sublists->places[index]))) return true;
  }
  return false;
}

void roots_check_suspicions(lua_State *lua, const Activity *activity) {
  // The list that is being built may be the filter's own, with a head that it has dropped.
  const bool has_top = !activity->list || rule_of(activity)->returns == RETURNS_BOX;
  for (size_t index = activity->first_suspicion; index < checker.suspicions.count; index++) {
    Suspicion suspicion = checker.suspicions.items[index];
    if (node_is_sound(suspicion.before) && node_next(suspicion.before) == suspicion.node &&
        mark_of(suspicion.node)->stamp == checker.stamp &&
        mark_of(suspicion.before)->stamp != checker.stamp && may_search(suspicion.touch.site) &&
        each_engine_list(lua, has_top, holds, &suspicion.before))
      report_linked_twice(suspicion.node, suspicion.touch, suspicion.first);
  }
}
