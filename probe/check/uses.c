// Uses of dead nodes, freeing, and writes to attribute lists.
#include "base/map.h"
#include "probe/check/checker.h"

enum { ATTRIBUTE_SEARCHES = 20 }; // for one line: each goes through all of memory

static bool is_still_linked(Node node) {
  return node_type(node) <= NODE_GLYPH && node_is_sound(node_prev(node)) &&
         node_next(node_prev(node)) == node;
}

void report_freed_in_list(Node node, Touch link) {
  const Site freed = mark_of(node)->freed;
  if (mark_of(node)->is_excused) return;
  // A link that is later than the free is the mistake.
  if (freed && history_of(node)->placed > history_of(node)->died)
    report(FINDING_USE_AFTER_FREE, link, node, SAYS_USED, node_name(node).text, FREED_BY_LUA);
  else
    report(FINDING_USE_AFTER_FREE, freed ? (Touch){freed, 0} : link, node,
           freed ? SAYS_FREED_IN_LIST : SAYS_DEAD_IN_LIST, node_name(node).text);
}

void check_use(lua_State *lua, Node node) {
  if (mark_of(node)->is_excused) return;
  const Touch touch = touch_now(lua);
  const Site freed = mark_of(node)->freed;
  if (freed && is_still_linked(node)) report_freed_in_list(node, touch);
  report(FINDING_USE_AFTER_FREE, touch, node, SAYS_USED, node_name(node).text,
         freed ? FREED_BY_LUA : FREED_BY_ENGINE);
  mark_of(node)->is_excused = true;
}

static void report_double_free(Node node, Touch touch) {
  report(FINDING_DOUBLE_FREE, touch, node, SAYS_DOUBLE_FREE, node_name(node).text,
         !node_is_dead(node)    ? FREED_AS_LINKED_TWICE
         : mark_of(node)->freed ? FREED_ALREADY
                                : FREED_ALREADY_BY_ENGINE);
}

static void note_freeing(Node node, bool is_whole_list, Touch touch) {
  for (; node_is_in_memory(node); node = is_whole_list ? node_next(node) : NO_NODE) {
    NodeMark *const mark = mark_of(node);
    if (node_is_dead(node) || mark->stamp == checker.stamp) {
      report_double_free(node, touch);
      checker_stop();
    }
    mark->stamp = checker.stamp;
    if (node_can_be_held(node)) {
      if (mark->history) history_edit(node)->died = checker.serial;
      mark->freed = touch.site;
    }
    const Sublists *const sublists = node_sublists(node);
    for (uint32_t index = 0; index < sublists->count; index++)
      note_freeing((Node)node_half(node, sublists->places[index]),
                   node_type(node) != NODE_MARGIN_KERN, touch);
  }
}

bool check_freeing(lua_State *lua, Node node, bool is_whole_list) {
  const Touch touch = touch_now(lua);
  if (node_is_dead(node)) {
    report_double_free(node, touch);
    return false;
  }
  if (is_in_register(lua, node, touch.site)) {
    report(FINDING_USE_AFTER_FREE, touch, node, SAYS_FREED_IN_REGISTER, node_name(node).text);
    return false;
  }
  checker.edits++;
  checker.stamp++;
  note_freeing(node, is_whole_list, touch);
  return true;
}

void check_attribute_write(lua_State *lua, Node entry) {
  static Map searches;
  const Touch touch = touch_now(lua);
  const uint32_t done = map_get(&searches, touch.site);
  if (done == ATTRIBUTE_SEARCHES) return;
  checker_require(map_set(&searches, touch.site, done + 1));
  const Node list = node_attribute_list_of(entry);
  if (list && node_attribute_users(list) > 1)
    report(FINDING_SHARED_ATTRIBUTE_WRITE, touch, NO_NODE, SAYS_SHARED, node_attribute_users(list));
  else if (list && node_attributes_are_current(list))
    report(FINDING_SHARED_ATTRIBUTE_WRITE, touch, NO_NODE, SAYS_SHARED_WITH_NEW);
}
