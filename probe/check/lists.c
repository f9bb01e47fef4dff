// Walks the lists that Lua code leaves, and traces each fault to the write that caused it. A fault
// that no such write explains is LuaTeX's own, or an earlier filter's, and is passed over.
#include "probe/check/checker.h"

enum { RING_SEARCH_STEPS = 1 << 23 };

// How the walk came to a node: from the node before it, as the head of a node's list, or neither.
typedef struct {
  Node node, before, owner;
} Arrival;

static struct {
  bool is_finished;      // else back links may be wrong for the while
  ARRAY(Arrival) misled; // nodes that Lua has touched, and whose prev is wrong
  bool is_in_lent_list;
  ARRAY(Node) roots;
} walk;

LinkWrite arriving_write(Node node, Node before) {
  const LinkWrite write = before ? history_of(before)->next : history_of(node)->holder;
  return write.target == node ? write : (LinkWrite){0};
}

bool list_has(Node list, Node node) {
  while (node_is_sound(list) && list != node) list = node_next(list);
  return list == node;
}

bool is_recent(LinkWrite write) {
  return checker.depth && write.serial >= current_activity()->first_serial;
}

static LinkWrite write_of(Arrival arrival) {
  return arrival.before || arrival.owner ? arriving_write(arrival.node, arrival.before)
                                         : (LinkWrite){0};
}

static LinkWrite next_write(Node node) {
  return node_is_in_memory(node_next(node)) ? arriving_write(node_next(node), node)
                                            : (LinkWrite){0};
}

static LinkWrite later(LinkWrite first, LinkWrite second) {
  return first.serial > second.serial ? first : second;
}

// Whether the write was half of an insertion: the node now leads on to what it displaced.
static bool is_insertion(Node node, LinkWrite write) {
  return write.serial && history_of(node)->next.serial && node_next(node) == write.old;
}

void report_linked_twice(Node node, Touch second, Site first) {
  report_relate(first, RELATION_FIRST_LINKED);
  // A node put in front of what a filter returns gains no link but its own.
  report(FINDING_LINKED_TWICE, second.moment ? second : history_of(node)->next.touch, node,
         SAYS_LINKED_TWICE, node_name(node).text);
  checker_stop();
}

// Finds how a walk from `at` first comes to the node that `found` names.
static bool search(Arrival at, Arrival *found) {
  for (; node_is_sound(at.node); at = (Arrival){node_next(at.node), at.node, 0}) {
    if (at.node == found->node) {
      *found = at;
      return true;
    }
    if (mark_of(at.node)->stamp == checker.stamp + 1) return false;
    mark_of(at.node)->stamp = checker.stamp + 1;
    const Sublists *const sublists = node_sublists(at.node);
    for (uint32_t index = 0; index < sublists->count; index++)
      if (search((Arrival){(Node)node_half(at.node, sublists->places[index]), 0, at.node}, found))
        return true;
  }
  return false;
}

static bool find_from(Node list, Arrival *found) {
  const bool is_found = search((Arrival){.node = list}, found);
  checker.stamp++;
  return is_found;
}

// The latest write on the way round a loop is the one that closed it.
static LinkWrite closing_write(Arrival arrival) {
  LinkWrite latest = write_of(arrival);
  const Node last = arrival.before ? arrival.before : arrival.owner;
  uint32_t steps_left = NODE_LIMIT;
  for (Node node = arrival.node; node != last && node_is_sound(node) && steps_left--;
       node = node_next(node))
    latest = later(latest, next_write(node));
  return latest;
}

// The searches spoil the walk's stamps, so this either ends the run or the walk.
static void meet_again(Arrival second) {
  const Node node = second.node, from = second.before ? second.before : second.owner;
  Arrival first = {.node = node};
  for (size_t index = 0; index < walk.roots.count; index++)
    if (find_from(walk.roots.items[index], &first)) break;
  // A root is met without the link that node.write has made to it.
  if (!first.before && !first.owner && links_to(node_prev(node), node))
    first.before = node_prev(node);
  const LinkWrite writes[] = {write_of(first), write_of(second)};
  const LinkWrite newer = later(writes[0], writes[1]);
  const LinkWrite older = writes[newer.serial == writes[0].serial];
  const History *const history = history_of(node);
  if (!find_from(node, &(Arrival){.node = from}) || is_insertion(node, newer)) {
    if (is_recent(newer) || is_recent(history->next))
      report_linked_twice(node, newer.touch, older.touch.site);
    return;
  }
  // Put before the head, or where it already is, a node gains no link but its own.
  const Node head = checker.depth ? current_activity()->list : NO_NODE;
  const bool leads_to_head = head && node != head && node_next(node) == head;
  const bool was_inserted = history->inserted && history->inserted + 1 == history->next.serial;
  if ((leads_to_head || was_inserted) && history->next.serial >= newer.serial)
    report_linked_twice(node, history->next.touch,
                        (history->next.serial > newer.serial ? newer : older).touch.site);
  const LinkWrite closing = closing_write(second);
  const Node target = closing.serial ? closing.target : node;
  report(FINDING_CYCLE, closing.touch, target, SAYS_CYCLE, node_name(target).text);
  checker_stop();
}

static void meet_dead(Arrival arrival) {
  const LinkWrite write = write_of(arrival);
  if (!node_is_in_memory(arrival.node)) {
    if (!is_recent(write)) return;
    report(FINDING_BAD_FIELD, write.touch, arrival.before, SAYS_NO_NODE, arrival.node);
  } else {
    if (!mark_of(arrival.node)->freed && !is_recent(write)) return;
    report_freed_in_list(arrival.node, write.touch);
  }
  checker_stop();
}

// A node that reaches the engine is no longer Lua's to free.
static void meet_known(Arrival arrival) {
  History *const history = history_edit(arrival.node);
  if (!walk.is_in_lent_list) {
    history->debt = (Touch){0};
    history->is_makers_debt = false;
  }
  // LaTeX frees copies of a page long before it is shipped out.
  if (node_type(arrival.node) == NODE_WHATSIT &&
      node_subtype(arrival.node) == node_memory.user_subtype)
    refuse(refusal_of_user_type(node_scalar(arrival.node, SCALAR_USER_TYPE)), arrival.node);
  if (node_type(arrival.node) == NODE_GLYPH && history->touches[ASPECT_FONT].moment &&
      !engine_has_font(node_scalar(arrival.node, SCALAR_FONT))) {
    refuse(REFUSED_UNKNOWN_FONT, arrival.node);
    checker_stop();
  }
}

static void check_disc(Node disc) {
  const Sublists *const sublists = node_sublists(disc);
  for (uint32_t part = 0; part < sublists->count; part++) {
    const Node list = (Node)node_half(disc, sublists->places[part]);
    for (Node node = list, before = NO_NODE; node_is_sound(node);
         before = node, node = node_next(node)) {
      if (fits_in_disc(node_type(node), DISCS_NO_SPACE)) continue;
      const LinkWrite write = later(arriving_write(list, NO_NODE), arriving_write(node, before));
      if (is_recent(write)) report_disc_content(node, part, write.touch);
    }
  }
}

// False if the walk cannot go on.
static bool walk_list(Node list, Node owner) {
  for (Arrival at = {list, NO_NODE, owner}; at.node;
       at = (Arrival){node_next(at.node), at.node, 0}) {
    const Node node = at.node;
    if (UNLIKELY(!node_is_sound(node))) {
      meet_dead(at);
      return true;
    }
    // Below the first node lie the engine's fixed heads, and any small number names something
    // there.
    if (UNLIKELY(node < node_memory.first) && !node_is_allocated(node) && is_recent(write_of(at))) {
      report(FINDING_BAD_FIELD, write_of(at).touch, at.before, SAYS_NO_NODE, node);
      checker_stop();
    }
    if (UNLIKELY(mark_of(node)->stamp == checker.stamp)) {
      meet_again(at);
      return false;
    }
    mark_of(node)->stamp = checker.stamp;
    if (node_is_sealed(node) && walk.is_finished) {
      meet_known(at);
      if (UNLIKELY(node_prev(node) != at.before) && node_type(node) <= NODE_GLYPH)
        checker_require(ARRAY_PUSH(&walk.misled, at));
    }
    const Sublists *const sublists = node_sublists(node);
    for (uint32_t index = 0; index < sublists->count; index++) {
      const Node sublist = (Node)node_half(node, sublists->places[index]);
      if (sublist && !walk_list(sublist, node)) return false;
    }
    if (node_type(node) == NODE_DISC && walk.is_finished) check_disc(node);
  }
  return true;
}

static bool walk_root(Node list) {
  if (!node_is_sound(list) || mark_of(list)->stamp == checker.stamp) return true;
  checker_require(ARRAY_PUSH(&walk.roots, list));
  return walk_list(list, NO_NODE);
}

static bool has_changed(LinkWrite write) {
  return is_recent(write) && write.first != write.target;
}

// The write that parted a node's prev from the node before it; zeros if none of Lua's did.
static LinkWrite parting_write(Arrival arrival) {
  const History *const history = history_of(arrival.node);
  const Node prev = node_prev(arrival.node);
  const LinkWrite arriving = write_of(arrival);
  const bool has_written_prev = is_recent(history->prev) && history->prev.target == prev;
  if (has_changed(arriving) && (has_written_prev || history->prev_when_placed == prev))
    return has_written_prev ? later(arriving, history->prev) : arriving;
  return has_written_prev && history->prev.first == arrival.before ? history->prev : (LinkWrite){0};
}

static void check_prev(Arrival arrival) {
  const Node node = arrival.node, prev = node_prev(node);
  const History *const history = history_of(node);
  const LinkWrite arriving = write_of(arrival);
  if (node_is_sound(prev) && node_next(prev) == node && node_type(prev) <= NODE_GLYPH) {
    const LinkWrite other = arriving_write(node, prev);
    // The list has lost what stood between the two places.
    const bool was_in_place = arrival.before || arrival.owner || history->next.old;
    if (was_in_place && is_recent(other) && other.serial > arriving.serial &&
        history->inserted > arriving.serial && is_insertion(node, other))
      report_linked_twice(node, other.touch, arriving.touch.site);
  }
  // tex.lists and node.kerning leave none to the first node after a temp node.
  if (!arrival.before || history->is_stale_link_reported ||
      (!prev && node_is_list_head(arrival.before)))
    return;
  if (!parting_write(arrival).serial) return;
  const LinkWrite blamed = later(parting_write(arrival), history->overwritten);
  history_edit(node)->is_stale_link_reported = true;
  report_relate(arriving.touch.site, RELATION_LINKED);
  report(FINDING_STALE_LINK, blamed.touch, node, SAYS_STALE, node_name(node).text,
         !prev                  ? STALE_NIL
         : !node_is_sound(prev) ? STALE_FREED
                                : STALE_OTHER);
}

// The head of a list may have any prev that is not left dangling.
static void check_head(Node list, Node old_head) {
  const Node prev =
      node_is_sound(list) && node_type(list) <= NODE_GLYPH ? node_prev(list) : NO_NODE;
  if (prev && prev == old_head && node_is_dead(prev) && mark_of(prev)->freed)
    report(FINDING_STALE_LINK, (Touch){mark_of(prev)->freed, 0}, list, SAYS_STALE,
           node_name(list).text, STALE_FREED);
}

static bool walk_open_list(OpenList open) {
  if (!walk_root(open.head)) return false;
  if (node_is_in_memory(open.tail) && node_is_dead(open.tail) && mark_of(open.tail)->freed) {
    refuse_at(REFUSED_OPEN_TAIL_FREED, open.tail, (Touch){mark_of(open.tail)->freed, moment_now()});
    checker_stop();
  }
  return true;
}

// While a filter has a list, the engine's own may still lead to that list's old head.
static bool walk_engine(lua_State *lua, const Activity *activity) {
  for (size_t depth = 0; depth < checker.depth; depth++)
    if (checker.activities[depth].list) return true;
  if (activity->has_fetched_page) {
    const OpenList page = engine_page();
    if (!walk_root(page.head) || !walk_root(engine_nest(lua, 0).head)) return false;
    if (!check_kept(REFUSED_PAGE_TAIL_REMOVED, page.head, page.tail) && !node_is_sound(page.tail))
      checker_stop();
  }
  for (uint32_t level = 0; activity->levels && level <= engine_nest_top(); level++)
    if (activity->levels >> level % LEVEL_BITS & 1 && !walk_open_list(engine_nest(lua, level)))
      return false;
  return true;
}

// A box that is met in a list stands in two places, if a register still has it.
static void check_register(lua_State *lua, Node box) {
  const History *const history = history_of(box);
  if (history->placed > current_activity()->first_serial && links_to(history->placed_by, box) &&
      mark_of(history->placed_by)->stamp == checker.stamp &&
      is_in_register(lua, box, history->touches[ASPECT_PLACE].site))
    report_linked_twice(box, history->touches[ASPECT_PLACE], NO_SITE);
}

// The page builder has no filter before it that would see what node.write gives it.
static void check_contributed(lua_State *lua, Node list) {
  if (engine_nest_top() || !list_has(list, engine_nest(lua, 0).tail)) return;
  for (Node node = list; node_is_sound(node); node = node_next(node))
    refuse(refusal_of_type(READER_PAGE_BUILDER, node_type(node)), node);
}

// What Lua has given to the engine, and has then freed, may still be in the list that is open.
static bool walk_given(lua_State *lua, const Activity *activity, Node node) {
  if (!node_is_sound(node))
    return activity->list || !node_is_in_memory(node) || !mark_of(node)->freed ||
           walk_open_list(engine_nest(lua, engine_nest_top()));
  // What node.write has added follows the node that was last before.
  const Node before = node_prev(node);
  const bool is_appended =
      node_is_sound(before) && node_next(before) == node && mark_of(node)->stamp != checker.stamp;
  if (!walk_root(node)) return false;
  if (!is_appended) return true;
  mark_of(before)->stamp = checker.stamp;
  check_contributed(lua, node);
  return true;
}

// A box's next link means nothing while it is in a register.
static bool walk_register(Node box) {
  if (!node_is_sound(box) || mark_of(box)->stamp == checker.stamp) return true;
  const Sublists *const sublists = node_sublists(box);
  mark_of(box)->stamp = checker.stamp;
  if (node_is_sealed(box)) meet_known((Arrival){.node = box});
  checker_require(ARRAY_PUSH(&walk.roots, box));
  return walk_list(sublists->count ? (Node)node_half(box, sublists->places[0]) : NO_NODE, box);
}

static bool walk_other_roots(lua_State *lua, const Activity *activity) {
  const Root *const first = checker.roots.items + activity->first_root;
  const size_t count = checker.roots.count - activity->first_root;
  for (size_t index = 0; index < count; index++) {
    walk.is_in_lent_list = first[index].kind == ROOT_LENT;
    if (walk.is_in_lent_list && node_is_dead(first[index].node))
      meet_dead((Arrival){.node = first[index].node});
    if (first[index].kind != ROOT_IN_REGISTER && !walk_given(lua, activity, first[index].node))
      return false;
  }
  walk.is_in_lent_list = false;
  for (size_t index = 0; index < count; index++)
    if (first[index].kind == ROOT_IN_REGISTER && !walk_register(first[index].node)) return false;
  for (size_t index = 0; index < count; index++)
    if (first[index].kind == ROOT_IN_REGISTER && node_is_sound(first[index].node))
      check_register(lua, first[index].node);
  return true;
}

static void start_walk(bool is_finished) {
  walk.is_finished = is_finished;
  walk.is_in_lent_list = false;
  walk.misled.count = walk.roots.count = 0;
  checker.stamp++;
}

// Wrong back links come last, as any worse mistake causes some too.
void lists_check(lua_State *lua, const Activity *activity, Node list) {
  start_walk(true);
  if (list && !node_is_sound(list)) meet_dead((Arrival){.node = list});
  if (!walk_root(list) || !walk_engine(lua, activity) || !walk_other_roots(lua, activity)) return;
  roots_check_suspicions(lua, activity);
  for (size_t index = 0; index < walk.misled.count; index++) check_prev(walk.misled.items[index]);
  check_head(list, activity->list);
}

// Brent's search, which leaves no marks, since a tick may come in the middle of a walk.
static bool leads_into_ring(Node node, uint64_t *steps_left) {
  Node fixed = NO_NODE;
  for (uint64_t step = 1; node_is_sound(node) && *steps_left; step++, --*steps_left) {
    if (node == fixed) return true;
    if (!(step & (step - 1))) fixed = node;
    node = node_next(node);
  }
  return false;
}

// The write that closes a ring is among the last before the code gets caught in it.
static Node find_ring(void) {
  uint64_t steps_left = RING_SEARCH_STEPS;
  if (checker.depth && leads_into_ring(current_activity()->list, &steps_left))
    return current_activity()->list;
  for (uint32_t back = 1; checker.depth && back <= RELINKED_KEPT; back++) {
    const Node node = checker.relinked[(checker.relinked_count - back) % RELINKED_KEPT];
    if (node_is_sound(node) && history_of(node)->next.serial >= checker.activities->first_serial &&
        leads_into_ring(node, &steps_left))
      return node;
  }
  return NO_NODE;
}

bool lists_have_ring(void) {
  return find_ring();
}

void lists_check_for_rings(Node list) {
  const Node start = list ? list : find_ring();
  if (!leads_into_ring(start, &(uint64_t){RING_SEARCH_STEPS})) return;
  start_walk(false);
  walk_root(start);
}
