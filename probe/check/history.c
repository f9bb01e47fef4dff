// Follows each node as Lua makes, links and changes it.
#include "probe/check/checker.h"

History *history_edit(Node node) {
  NodeMark *const mark = mark_of(node);
  if (history_of(node) != checker.histories) return &checker.histories[mark->history];
  // A history stays with its place, for the next node there.
  if (mark->history) {
    checker.histories[mark->history] = (History){0};
  } else {
    mark->history = ++checker.history_count;
    checker_require(true);
  }
  node_seal(node);
  return &checker.histories[mark->history];
}

static void forget(Node node) {
  if (!node_is_in_memory(node)) return;
  mark_of(node)->freed = NO_SITE;
  mark_of(node)->is_excused = false;
}

void hold_freed_nodes(void) {
  node_memory_hold_freed(forget);
}

void note_touch(Node node, Aspect aspect, Touch touch) {
  History *const history = history_edit(node);
  checker.edits += aspect != ASPECT_BIRTH;
  // A node is linked again whenever another is put before it, so one of Lua's keeps its first
  // place.
  if (aspect != ASPECT_PLACE || !history->born || !history->touches[aspect].moment)
    history->touches[aspect] = touch;
}

void note_birth(Node node, Touch touch) {
  History *const history = history_edit(node);
  history->born = ++checker.serial;
  history->debt = history->touches[ASPECT_BIRTH] = touch;
  history->is_makers_debt = true;
}

// What was wrong with the original's fields is wrong with the copy's.
void note_copy(Node original, Node copy, Touch touch) {
  History *const history = history_edit(copy);
  const History *const source = history_of(original);
  memcpy(history->touches, source->touches, sizeof history->touches);
  history->touches[ASPECT_PLACE] = (Touch){0};
  history->comes_from_new = source->comes_from_new;
  note_birth(copy, touch);
}

void note_unlinking(Node node, Touch touch) {
  History *const history = history_edit(node);
  history->holder = (LinkWrite){0};
  history->placed_by = NO_NODE;
  history->unlinked = touch;
  if (!history->is_makers_debt) history->debt = touch;
}

bool links_to(Node owner, Node node) {
  if (!node_is_sound(owner)) return false;
  const Sublists *const sublists = node_sublists(owner);
  for (uint32_t index = 0; index < sublists->count; index++)
    if ((Node)node_half(owner, sublists->places[index]) == node) return true;
  return node_next(owner) == node;
}

// Its new link may have been written before the old one is overwritten.
static void note_overwriting(Node owner, Node old, Touch touch) {
  if (!node_is_sound(old)) return;
  const Node other = history_of(old)->placed_by;
  if (other == owner || !links_to(other, old)) note_unlinking(old, touch);
}

// A node that Lua made in an earlier call may still stand where that call put it.
static void suspect(Node node, Node before, Touch touch) {
  const History *const history = history_of(node);
  if (history->born && history->born < current_activity()->first_serial && node_is_sound(before) &&
      node_next(before) == node && node_type(before) <= NODE_GLYPH)
    checker_require(
        ARRAY_PUSH(&checker.suspicions,
                   (Suspicion){node, before, touch, history->touches[ASPECT_PLACE].site}));
}

void note_insertion(Node node, Touch touch) {
  suspect(node, node_prev(node), touch);
  history_edit(node)->inserted = ++checker.serial;
  note_touch(node, ASPECT_PLACE, touch);
}

static void note_write(LinkWrite *write, Node target, Node old, Touch touch) {
  const bool goes_on = write->serial >= current_activity()->first_serial && write->target == old;
  *write = (LinkWrite){touch, ++checker.serial, target, old, goes_on ? write->first : old};
  checker.edits++;
}

static History *note_placing(Node node, Node owner, Touch touch) {
  History *const history = history_edit(node);
  if (node_prev(node) != owner) suspect(node, node_prev(node), touch);
  note_touch(node, ASPECT_PLACE, touch);
  history->placed = checker.serial;
  history->placed_by = owner;
  history->prev_when_placed = node_prev(node);
  history->is_stale_link_reported = false;
  if (!history->is_makers_debt) history->debt = (Touch){0};
  return history;
}

void note_holding(Node owner, Node list, Node old, Touch touch) {
  checker.edits++;
  note_overwriting(owner, old, touch);
  if (node_is_sound(old))
    history_edit(old)->overwritten = (LinkWrite){touch, .serial = ++checker.serial};
  if (node_is_in_memory(list))
    note_write(&note_placing(list, owner, touch)->holder, list, old, touch);
}

static void note_next(Node owner, Node old, Touch touch) {
  const Node target = node_next(owner);
  if (node_type(owner) == NODE_NESTED_LIST) {
    note_holding(owner, target, old, touch);
    return;
  }
  LinkWrite *const write = &history_edit(owner)->next;
  checker.relinked[checker.relinked_count++ % RELINKED_KEPT] = owner;
  note_write(write, target, old, touch);
  if (node_is_in_memory(target)) note_placing(target, owner, touch);
  if (node_is_sound(old)) history_edit(old)->overwritten = *write;
  // A node that is out of its list still names its old neighbour, but does not hold it.
  if (node_is_sound(old) && (node_prev(old) == owner || !links_to(node_prev(old), old)))
    note_overwriting(owner, old, touch);
}

static void note_prev(Node node, Node old, Touch touch) {
  History *const history = history_edit(node);
  suspect(node, old, touch);
  note_write(&history->prev, node_prev(node), old, touch);
  history->is_stale_link_reported = false;
}

void snapshot_add(Snapshot *snapshot, Node node) {
  if (!node_is_sound(node) || snapshot->count == SNAPSHOT_LIMIT) return;
  for (size_t index = 0; index < snapshot->count; index++)
    if (snapshot->nodes[index].node == node) return;
  if (!snapshot->count) {
    snapshot->layout = node_sublists(node);
    for (uint32_t index = 0; index < snapshot->layout->count; index++)
      snapshot->sublists[index] = (Node)node_half(node, snapshot->layout->places[index]);
  }
  snapshot->nodes[snapshot->count++] = (NodeLinks){node, node_next(node), node_prev(node)};
}

// Only a write that changes a link can be to blame for it.
void snapshot_compare(const Snapshot *snapshot, lua_State *lua) {
  Touch touch = {0};
  for (size_t index = 0; index < snapshot->count; index++) {
    const NodeLinks *const old = &snapshot->nodes[index];
    const bool has_next_changed = node_next(old->node) != old->next;
    const bool has_prev_changed =
        node_prev(old->node) != old->prev && node_type(old->node) <= NODE_GLYPH;
    if (!touch.moment && (has_next_changed || has_prev_changed)) touch = touch_now(lua);
    if (has_next_changed) note_next(old->node, old->next, touch);
    if (has_prev_changed) note_prev(old->node, old->prev, touch);
  }
  for (uint32_t index = 0; snapshot->count && index < snapshot->layout->count; index++) {
    const Node owner = snapshot->nodes->node;
    const Node list = (Node)node_half(owner, snapshot->layout->places[index]);
    if (list != snapshot->sublists[index] && node_sublists(owner) == snapshot->layout)
      note_holding(owner, list, snapshot->sublists[index], touch_now(lua));
  }
}
