// Follows each node as Lua makes, links and frees it.
#include "lua/check/checker.h"

static bool is_in_lua(const Checker *checker) {
  return checker->frames.count || checker->is_loading;
}

static void note_contact(Checker *checker, Node node) {
  Frame *const frame = checker_frame(checker);
  if (frame && marks_reserve(checker) && mark_of(checker, node)->stamp != frame->stamp)
    frame->touches_other_lists = true;
}

static void note_birth(Checker *checker, Node node) {
  const Site site = checker_site(checker);
  Trace *const trace = trace_edit(checker, node);
  trace->made = site;
  trace->moment = checker_moment(checker);
  writes_touch(checker, node, ASPECT_BIRTH);
  clock_note_birth(checker);
  const Frame *const frame = checker_frame(checker);
  if (!frame || !marks_reserve(checker)) return;
  mark_of(checker, node)->stamp = frame->stamp;
  checker->report->findings.failed |= !ARRAY_PUSH(&checker->own_nodes, node);
}

static void note_placing(Checker *checker, Node node, LinkWrite write) {
  trace_edit(checker, node)->placed = write.serial;
  writes_touch(checker, node, ASPECT_PLACE);
}

static void on_made(void *context, lua_State *lua, Node node) {
  (void)lua;
  Checker *const checker = context;
  note_birth(checker, node);
  trace_edit(checker, node)->comes_from_new = checker->is_making;
  checker->is_making = false;
  // A packer links the list that it is given.
  const Node list =
      node_type(checker->pool, node) <= NODE_VLIST ? box_list(checker->pool, node) : NO_NODE;
  if (!list) return;
  const LinkWrite write = {++checker->serial, checker_site(checker), NO_NODE};
  trace_edit(checker, list)->holder = write;
  note_placing(checker, list, write);
  note_contact(checker, list);
}

static void on_inserting(void *context, lua_State *lua, Node head, Node current, Node node) {
  (void)lua;
  (void)head;
  (void)current;
  Checker *const checker = context;
  trace_edit(checker, node)->inserted = ++checker->serial;
  writes_touch(checker, node, ASPECT_PLACE);
}

static void on_copied(void *context, Node original, Node copy) {
  Checker *const checker = context;
  if (!checker->pool || (!is_in_lua(checker) && !trace_of(checker, original)->touched_in)) return;
  // What was wrong with the original's fields is wrong with the copy's.
  Trace *const trace = trace_edit(checker, copy);
  const Trace *const source = trace_of(checker, original);
  memcpy(trace->touches, source->touches, sizeof trace->touches);
  trace->touches[ASPECT_PLACE] = (Touch){0};
  trace->comes_from_new = source->comes_from_new;
  if (is_in_lua(checker)) note_birth(checker, copy);
}

static Node current_target(lua_State *lua, Node owner, FieldName link) {
  const Pool *const pool = pool_of(lua);
  if (link == FIELD_next) return node_next(pool, owner);
  if (link == FIELD_prev) return node_prev(pool, owner);
  Node lists[MAX_SUBLISTS];
  const uint32_t count = node_sublists(pool, owner, lists);
  const uint32_t index = link == FIELD_replace                           ? DISC_REPLACE
                         : link == FIELD_post || link == FIELD_box_right ? 1
                                                                         : 0;
  return index < count ? lists[index] : NO_NODE;
}

static void on_linking(void *context, lua_State *lua, Node owner, FieldName link, Node target) {
  Checker *const checker = context;
  if (link == FIELD_attr) return;
  if (owner == page_builder_head(checker->script->engine->page_builder))
    checker->page_tail = NO_NODE;
  if (link == FIELD_pre || link == FIELD_post)
    tails_on_assigning(checker, owner, link == FIELD_pre ? DISC_PRE : DISC_POST, target);
  const Node old = current_target(lua, owner, link);
  // Only a write that changes a link can be to blame for it.
  if (old == target) return;
  const LinkWrite write = {++checker->serial, checker_site(checker), old};
  note_contact(checker, owner);
  if (link == FIELD_prev) {
    Trace *const trace = trace_edit(checker, owner);
    trace->prev = write;
    trace->is_stale_link_reported = false;
    return;
  }
  if (link == FIELD_next) trace_edit(checker, owner)->next = write;
  if (link == FIELD_next && !target)
    trace_edit(checker, owner)->cut = (Touch){write.site, checker_moment(checker).filter};
  if (target) {
    note_contact(checker, target);
    note_placing(checker, target, write);
    Trace *const trace = trace_edit(checker, target);
    trace->is_stale_link_reported = false;
    if (link != FIELD_next) trace->holder = write;
  }
  if (is_list_node(checker->pool, old)) {
    Trace *const trace = trace_edit(checker, old);
    trace->unlinked = write;
    if (!trace->made) trace->moment = checker_moment(checker);
  }
}

static void report_double_free(Checker *checker, Node node) {
  const Site first = trace_of(checker, node)->freed;
  const Site site = checker_site(checker);
  Finding *const finding = checker_report(checker, FINDING_DOUBLE_FREE, site, node,
                                          SAYS_DOUBLE_FREE, node_name(checker, node).text,
                                          checker->pool->live[node] ? FREED_AS_LINKED_TWICE
                                          : first                   ? FREED_ALREADY
                                                                    : FREED_ALREADY_BY_ENGINE);
  if (finding && first == site) finding_relate(finding, first, "freed here");
}

// The pool stops at a dead node without a word, where LuaTeX would free it again. `stamp` marks
// what this call is about to free.
static void check_freeing(Checker *checker, Node node, bool whole_list, uint32_t stamp,
                          uint32_t depth) {
  const Pool *const pool = checker->pool;
  for (; node && depth < MAX_NESTING; node = whole_list ? node_next(pool, node) : NO_NODE) {
    if (!is_list_node(pool, node) || mark_of(checker, node)->stamp == stamp) {
      report_double_free(checker, node);
      return;
    }
    note_contact(checker, node);
    mark_of(checker, node)->stamp = stamp;
    Node lists[MAX_SUBLISTS];
    const uint32_t count = node_sublists(pool, node, lists);
    for (uint32_t index = 0; index < count; index++)
      check_freeing(checker, lists[index], true, stamp, depth + 1);
  }
}

bool is_among(const char *name, const char *names) {
  char spaced[64];
  snprintf(spaced, sizeof spaced, " %s ", name);
  return strstr(names, spaced);
}

static CallRole role_of(const ApiFunction *function) {
  static const char *const names[] = {
      [CALL_MAKES] = " new ",
      [CALL_RUNS_PASS] = " kerning ligaturing ",
      [CALL_FREES_NODE] = " free flush_node ",
      [CALL_FREES_LIST] = " flush_list ",
      [CALL_ITERATES] = " next_id next_glyph next_char ",
      [CALL_GETS_FIELD] = " getfield ",
      [CALL_SETS_FIELD] = " setfield ",
      [CALL_VISITS] = (" getchar setchar getfont setfont is_char is_glyph uses_font getoffsets "
                       "setoffsets set_attribute getlang setlang ")};
  for (CallRole role = CALL_MAKES; role <= CALL_VISITS; role++)
    if (is_among(function->name, names[role])) return role;
  return CALL_OTHER;
}

static void on_calling(void *context, lua_State *lua, uint32_t slot) {
  Checker *const checker = context;
  if (!checker->pool) return;
  if (!checker->slots[slot].role) {
    const ApiFunction *const function = api_function_at(slot);
    const bool is_for_nodes = !strncmp(function->table, "node", strlen("node"));
    checker->slots[slot].role = (uint8_t)(is_for_nodes ? role_of(function) : CALL_OTHER);
    checker->slots[slot].aspect =
        (uint8_t)(is_for_nodes ? aspect_of_setter(function->name) : ASPECT_COUNT);
  }
  const CallRole role = checker->slots[slot].role;
  checker->is_making = role == CALL_MAKES;
  if (checker->slots[slot].aspect < ASPECT_COUNT)
    writes_on_setter(checker, lua, checker->slots[slot].aspect);
  if (role == CALL_SETS_FIELD) writes_on_setfield(checker, lua);
  if (role == CALL_RUNS_PASS) tails_forget(checker);
  if (role >= CALL_ITERATES) {
    if (checker->observed_calls_left) notes_on_call(checker, lua, role);
  } else if (role >= CALL_FREES_NODE && marks_reserve(checker)) {
    const Node node = any_node_at(lua, 1);
    if (node) check_freeing(checker, node, role == CALL_FREES_LIST, ++checker->stamp, 0);
  }
}

static bool on_freeing(void *context, Node node) {
  Checker *const checker = context;
  if (!checker->pool) return false;
  if (is_in_lua(checker) && !type_is_attribute(node_type(checker->pool, node))) {
    const Site site = checker_site(checker);
    trace_edit(checker, node)->freed = site;
  }
  quarantine_add(checker, node);
  return true;
}

static bool is_quarantined(const Checker *checker, uint64_t handle) {
  for (size_t index = 0; index < checker->quarantine.count; index++)
    if (checker->quarantine.items[index] == handle) return true;
  return false;
}

// Any other number is left to be reported as the Lua error that follows.
static void on_dead(void *context, lua_State *lua, uint64_t handle, bool freeing) {
  (void)lua;
  Checker *const checker = context;
  const Pool *const pool = checker->pool;
  if (!is_quarantined(checker, handle)) return;
  const Node node = (Node)handle;
  checker->is_stopped = true;
  if (freeing) {
    report_double_free(checker, node);
    return;
  }
  const Site freed = trace_of(checker, node)->freed;
  const Site site = checker_site(checker);
  const Node before = type_is_attribute(node_type(pool, node)) ? NO_NODE : node_prev(pool, node);
  if (freed && is_list_node(pool, before) && node_next(pool, before) == node) {
    report_freed_in_list(checker, node);
    if (freed == site) return;
  }
  checker_report(checker, FINDING_USE_AFTER_FREE, site, node, SAYS_USED,
                 node_name(checker, node).text, freed ? FREED_BY_LUA : FREED_BY_ENGINE);
}

static bool list_has_entry(const Pool *pool, Node list, Node entry) {
  while (list && list != entry) list = node_next(pool, list);
  return list != NO_NODE;
}

// An entry does not know its list, so the filter's nodes are searched, from the last one found.
static Node find_owner(Checker *checker, Node entry) {
  const Pool *const pool = checker->pool;
  const size_t count = checker->own_nodes.count;
  for (size_t step = 0; step < count; step++) {
    const size_t index = (checker->attribute_search + step) % count;
    const Node node = checker->own_nodes.items[index];
    if (!is_list_node(pool, node) || !list_has_entry(pool, node_attributes(pool, node), entry))
      continue;
    checker->attribute_search = index;
    return node;
  }
  for (Node node = 1; node < pool->high_water; node++)
    if (is_list_node(pool, node) && list_has_entry(pool, node_attributes(pool, node), entry))
      return node;
  return NO_NODE;
}

bool report_if_shared(Checker *checker, Node entry) {
  const Pool *const pool = checker->pool;
  const Node owner = find_owner(checker, entry);
  const int32_t users = owner ? attribute_value(pool, node_attributes(pool, owner)) : 0;
  const bool is_current = list_has_entry(pool, pool->attributes.cached, entry);
  if (users > 1)
    checker_report(checker, FINDING_SHARED_ATTRIBUTE_WRITE, checker_site(checker), owner,
                   SAYS_SHARED, users);
  else if (is_current)
    checker_report(checker, FINDING_SHARED_ATTRIBUTE_WRITE, checker_site(checker), owner,
                   SAYS_SHARED_WITH_NEW);
  return users > 1 || is_current;
}

static void on_writing_attribute(void *context, lua_State *lua, Node entry) {
  (void)lua;
  report_if_shared(context, entry);
}

void watch_nodes(Watcher *watcher) {
  watcher->calling = on_calling;
  watcher->inserting = on_inserting;
  watcher->made = on_made;
  watcher->linking = on_linking;
  watcher->dead = on_dead;
  watcher->writing_attribute = on_writing_attribute;
  watcher->nodes = (NodeObserver){watcher->context, on_copied, on_freeing};
}
