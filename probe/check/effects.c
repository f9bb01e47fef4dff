// Notes what each call does to nodes: making, freeing, linking, setting, and handing over.
#include "base/strings.h"
#include "probe/check/calls.h"

#include <lauxlib.h>

static const struct {
  const char *name;
  Aspect aspect;
} fields[] = {
    {"char", ASPECT_CHARACTER}, {"font", ASPECT_FONT},           {"subtype", ASPECT_SUBTYPE},
    {"width", ASPECT_SIZE},     {"height", ASPECT_SIZE},         {"depth", ASPECT_SIZE},
    {"shift", ASPECT_SIZE},     {"shrink_order", ASPECT_SHRINK}, {"data", ASPECT_SETTING},
    {"mode", ASPECT_SETTING},   {"stack", ASPECT_SETTING},       {"class", ASPECT_SETTING},
    {"type", ASPECT_SETTING},   {"dir", ASPECT_DIRECTION},       {"direction", ASPECT_DIRECTION}};

static const char *field_names[COUNT_OF(fields)]; // Lua keeps one copy of each short string

void effects_start(lua_State *lua) {
  for (size_t index = 0; index < COUNT_OF(fields); index++) {
    field_names[index] = lua_pushstring(lua, fields[index].name);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &field_names[index]);
  }
}

static Node sound_node_at(lua_State *lua, int index) {
  const Node node = node_at(lua, index);
  return node_is_sound(node) ? node : NO_NODE;
}

static int make(lua_State *lua, const Watched *watched) {
  Node source = sound_node_at(lua, 1);
  if (watched->role == CALL_BREAKS_LINES && source) readers_judge_paragraph(lua, source);
  const int results = watched->original(lua);
  Node made = results ? sound_node_at(lua, -results) : NO_NODE;
  if (!made) return results;
  const Touch touch = touch_now(lua);
  if (watched->role == CALL_COPIES) {
    for (; made && node_is_sound(source); made = node_next(made), source = node_next(source))
      note_copy(source, made, touch);
    return results;
  }
  note_birth(made, touch);
  history_edit(made)->comes_from_new = watched->role == CALL_NEW;
  if (watched->role == CALL_PACKS && source && node_sublists(made)->count)
    note_holding(made, (Node)node_half(made, node_sublists(made)->places[0]), NO_NODE, touch);
  return results;
}

static int free_nodes(lua_State *lua, const Watched *watched) {
  const Node node = node_at(lua, 1);
  if (!node_is_in_memory(node)) return watched->original(lua);
  if (!check_freeing(lua, node, watched->role == CALL_FREES_LIST)) return 0;
  const int results = watched->original(lua);
  hold_freed_nodes();
  return results;
}

// What is wrong as soon as it is written.
static Refusal judge_write(lua_State *lua, Node node, Aspect aspect, const char *field, int value) {
  const uint32_t number = (uint32_t)lua_tointeger(lua, value);
  const CallbackRule *const rule = rule_of(current_activity());
  if (aspect == ASPECT_SUBTYPE && node_type(node) == NODE_GLYPH)
    return rule && is_among(rule->name, " hyphenate ligaturing ") ? refusal_of_glyph_subtype(number)
                                                                  : ACCEPTED;
  if (node_type(node) != NODE_WHATSIT) return ACCEPTED;
  if (aspect == ASPECT_SUBTYPE) return refusal_of_whatsit_change(node_subtype(node), number);
  return !strcmp(field, "type") && node_subtype(node) == node_memory.user_subtype &&
                 node_half(node, node_memory.user_sublists.places[0])
             ? refusal_of_user_type_change(node_scalar(node, SCALAR_USER_TYPE), (int32_t)number)
             : ACCEPTED;
}

static void note_setting(lua_State *lua, Aspect aspect, const char *field, int value) {
  const Node node = sound_node_at(lua, 1);
  // Of all the data that nodes have, LuaTeX reads only a matrix's.
  if (!node || (aspect == ASPECT_SETTING && !strcmp(field, "data") &&
                strcmp(node_kind_name(node), "pdf_setmatrix") != 0))
    return;
  note_touch(node, aspect, touch_now(lua));
  const Refusal refusal = judge_write(lua, node, aspect, field, value);
  refuse(refusal, node);
  if (refusal == REFUSED_WHATSIT_CHANGE || refusal == REFUSED_USER_VALUE) checker_stop();
}

static int call_and_compare(lua_State *lua, const Watched *watched, const Snapshot *snapshot) {
  const int results = watched->original(lua);
  snapshot_compare(snapshot, lua);
  return results;
}

static int link_nodes(lua_State *lua, const Watched *watched) {
  Snapshot snapshot;
  snapshot.count = 0;
  for (int index = watched->nodes == FIRST ? 1 : lua_gettop(lua); index; index--)
    snapshot_add(&snapshot, node_at(lua, index));
  if (watched->role == CALL_SPLITS && sound_node_at(lua, 1) && sound_node_at(lua, 2)) {
    snapshot_add(&snapshot, node_next(node_at(lua, 1)));
    snapshot_add(&snapshot, node_prev(node_at(lua, 2)));
  }
  return call_and_compare(lua, watched, &snapshot);
}

static int set_field(lua_State *lua, const Watched *watched) {
  const Node node = sound_node_at(lua, 1);
  if (!node || lua_type(lua, 2) != LUA_TSTRING) return watched->original(lua);
  if (node_type(node) == NODE_ATTRIBUTE || node_type(node) == NODE_ATTRIBUTE_LIST) {
    check_attribute_write(lua, node);
    return watched->original(lua);
  }
  const char *const field = lua_tostring(lua, 2);
  for (size_t index = 0; index < COUNT_OF(fields); index++) {
    if (field != field_names[index]) continue;
    note_setting(lua, fields[index].aspect, field, 3);
    return watched->original(lua);
  }
  // A link's action is the engine's to free.
  if (node_type(node) == NODE_WHATSIT && !strcmp(field, "action") && sound_node_at(lua, 3))
    history_edit(node_at(lua, 3))->debt = (Touch){0};
  return link_nodes(lua, watched);
}

// As the library does, this trusts a back link that leads forward again. With no `node`, it finds
// the last.
static Node node_before(Node head, Node node) {
  if (node && node_is_sound(node_prev(node)) && node_next(node_prev(node)) == node)
    return node_prev(node);
  if (head == node) return NO_NODE;
  while (node_is_sound(head) && node_next(head) != node) head = node_next(head);
  return node_is_sound(head) ? head : NO_NODE;
}

static int insert_or_remove(lua_State *lua, const Watched *watched) {
  const Node head = sound_node_at(lua, 1), inserted = sound_node_at(lua, 3);
  Node current = sound_node_at(lua, 2);
  if (!current && watched->role == CALL_INSERTS) current = node_before(head, NO_NODE);
  Snapshot snapshot;
  snapshot.count = 0;
  if (inserted && watched->role == CALL_INSERTS) {
    note_insertion(inserted, touch_now(lua));
    snapshot_add(&snapshot, inserted);
  }
  if (current) {
    snapshot_add(&snapshot, node_next(current));
    snapshot_add(&snapshot, current);
    snapshot_add(&snapshot, head == current ? node_prev(current) : node_before(head, current));
  }
  const int results = call_and_compare(lua, watched, &snapshot);
  if (head && current && watched->role == CALL_REMOVES) note_unlinking(current, touch_now(lua));
  return results;
}

static int write_nodes(lua_State *lua, const Watched *watched) {
  const Touch touch = checker.last_write = touch_now(lua);
  const Node tail = engine_nest(lua, engine_nest_top()).tail;
  const CallbackRule *const rule = rule_of(current_activity());
  for (int index = 1; index <= lua_gettop(lua); index++) {
    const Node node = sound_node_at(lua, index);
    if (!node) continue;
    // Else LuaTeX would never come back from this call.
    lists_check_for_rings(node);
    if (list_has(node, tail))
      report_linked_twice(node, touch, history_of(node)->touches[ASPECT_PLACE].site);
    // The local_par is not yet in its list.
    if (rule && !strcmp(rule->name, "insert_local_par"))
      refuse_at(REFUSED_NO_LOCAL_PAR, node, touch);
    activity_add_root(node, ROOT_GIVEN);
  }
  Snapshot snapshot;
  snapshot.count = 0;
  snapshot_add(&snapshot, node_at(lua, 1));
  snapshot_add(&snapshot, tail);
  return call_and_compare(lua, watched, &snapshot);
}

static int take_last(lua_State *lua, const Watched *watched) {
  const OpenList open = engine_nest(lua, engine_nest_top());
  Snapshot snapshot;
  snapshot.count = 0;
  if (node_is_sound(open.tail)) snapshot_add(&snapshot, node_before(open.head, open.tail));
  return call_and_compare(lua, watched, &snapshot);
}

static int fetch(lua_State *lua, const Watched *watched) {
  const bool is_box = watched->role == CALL_GETS_BOX || watched->role == CALL_SETS_BOX;
  const int index = watched->role == CALL_GIVES_AWAY ? 1 : -1;
  const bool takes_direct = watched->role == CALL_SETS_BOX;
  const Node given = takes_direct || is_userdata_node(lua, index) ? node_at(lua, index) : NO_NODE;
  if (node_is_in_memory(given) && node_is_dead(given)) check_use(lua, given);
  if (node_is_sound(given) && watched->role == CALL_GIVES_AWAY)
    history_edit(given)->debt = (Touch){0};
  if (takes_direct && node_is_sound(given) && is_in_register(lua, given, touch_now(lua).site))
    report_linked_twice(given, touch_now(lua), NO_SITE);
  const int results = watched->original(lua);
  const Node node = given                                  ? given
                    : watched->role == CALL_GETS_BOX       ? node_at(lua, -1)
                    : results && is_userdata_node(lua, -1) ? node_at(lua, -1)
                                                           : NO_NODE;
  if (takes_direct) hold_freed_nodes();
  if (!node_is_sound(node) || watched->role == CALL_GIVES_AWAY) return results;
  if (given) checker.edits++;
  if (is_box) history_edit(node)->was_in_register = true;
  if ((given && watched->role == CALL_FETCHES_PAGE) || is_box)
    activity_add_root(node, is_box ? ROOT_IN_REGISTER : ROOT_GIVEN);
  if (watched->role == CALL_FETCHES_NEST)
    activity_needed()->levels |= UINT64_C(1) << engine_nest_level(lua, 1) % LEVEL_BITS;
  if (watched->role == CALL_FETCHES_PAGE) activity_needed()->has_fetched_page = true;
  return results;
}

// The list may come after three numbers, which say how its glue is set.
static void check_measured(lua_State *lua) {
  enum { AFTER_GLUE_SETTING = 4 };
  const int index = lua_gettop(lua) >= AFTER_GLUE_SETTING ? AFTER_GLUE_SETTING : 1;
  const Node list = node_at(lua, index);
  if (node_is_in_memory(list) && node_is_dead(list)) check_use(lua, list);
}

// A register or a parameter keeps the glue_spec itself, and frees it in its time.
static void note_assignment(lua_State *lua) {
  const Node spec = is_userdata_node(lua, -1) ? sound_node_at(lua, -1) : NO_NODE;
  if (spec && node_type(spec) == NODE_GLUE_SPEC) history_edit(spec)->debt = (Touch){0};
}

// The line breaker reads these two, for this paragraph or the next.
static void judge_margin(lua_State *lua) {
  const CallbackRule *const rule = rule_of(current_activity());
  if (!rule || lua_type(lua, 1) != LUA_TSTRING) return;
  const int name = strcmp(lua_tostring(lua, 1), "global") ? 1 : 2;
  const GlueSpec spec = {.shrink = lua_tonumber(lua, name + 3) != 0,
                         .shrink_order = lua_tointeger(lua, name + 5) != 0};
  if (lua_type(lua, name) == LUA_TSTRING &&
      is_among(lua_tostring(lua, name), " leftskip rightskip ") &&
      refusal_of_glue(READER_LINE_BREAKER, &spec))
    refuse_subject(REFUSED_SHRINK_IN_PARAGRAPH, lua_tostring(lua, name), touch_now(lua));
}

// tsbench's job for a bare plugin hands on an error that it has caught while loading.
static void note_error(lua_State *lua) {
  const Prototype *const caller = prototype_of(((const Thread *)lua)->call->previous);
  if (caller && caller->source && has_suffix(caller->source->bytes, "/tsbench/luatex/job.lua"))
    report(FINDING_LUA_ERROR, (Touch){0}, NO_NODE, "%s", luaL_optstring(lua, 1, "an error"));
}

int run_with_effects(lua_State *lua, const Watched *watched) {
  switch (watched->role) {
  case CALL_NEW:
  case CALL_MAKES:
  case CALL_PACKS:
  case CALL_COPIES:
  case CALL_BREAKS_LINES: return make(lua, watched);
  case CALL_FREES_NODE:
  case CALL_FREES_LIST: return free_nodes(lua, watched);
  case CALL_SETS: note_setting(lua, watched->aspect, "data", 2); break;
  case CALL_SETS_FIELD: return set_field(lua, watched);
  case CALL_LINKS:
  case CALL_SPLITS: return link_nodes(lua, watched);
  case CALL_INSERTS:
  case CALL_REMOVES: return insert_or_remove(lua, watched);
  case CALL_WRITES: return write_nodes(lua, watched);
  case CALL_TAKES_LAST: return take_last(lua, watched);
  case CALL_MEASURES: check_measured(lua); break;
  case CALL_ASSIGNS: note_assignment(lua); break;
  case CALL_MAKES_TOKEN: return printing_make_token(lua) ? 1 : watched->original(lua);
  case CALL_PRINTS: printing_replace_nodes(lua); break;
  case CALL_SETS_GLUE: judge_margin(lua); break;
  case CALL_GIVES_ERROR: note_error(lua); break;
  default: return fetch(lua, watched);
  }
  return watched->original(lua);
}
