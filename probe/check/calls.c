// Stands in front of each function of the node library, and of those in `tex` that take or give
// nodes. The originals are called directly, so their errors read as before.
#include "base/strings.h"
#include "probe/check/checker.h"

#include <lauxlib.h>
#include <stdio.h>

typedef enum {
  CALL_READS,
  CALL_GETS_LINK,
  CALL_MEASURES,
  CALL_TRAVERSES,
  CALL_NEW,
  CALL_MAKES,
  CALL_PACKS,
  CALL_COPIES,
  CALL_BREAKS_LINES,
  CALL_FREES_NODE,
  CALL_FREES_LIST,
  CALL_SETS,
  CALL_SETS_FIELD,
  CALL_LINKS,
  CALL_SPLITS,
  CALL_INSERTS,
  CALL_REMOVES,
  CALL_WRITES,
  CALL_TAKES_LAST,
  CALL_GETS_BOX,
  CALL_SETS_BOX,
  CALL_GIVES_AWAY,
  CALL_ASSIGNS,
  CALL_PRINTS,
  CALL_MAKES_TOKEN,
  CALL_FETCHES_NEST,
  CALL_FETCHES_PAGE,
  CALL_SETS_GLUE,
  CALL_GIVES_ERROR,
  CALL_UNWATCHED,
} CallRole;

enum { FIRST = 1, SECOND = 2, THIRD = 4, ALL = 0xFF };

typedef struct {
  const char *names;
  CallRole role;
  uint8_t nodes; // a bit for each argument that the function follows as a node
  Aspect aspect; // that it sets
} Behaviour;

#define SETS(aspect) CALL_SETS, FIRST, (aspect)

// Any other function of the node library reads its first argument.
static const Behaviour node_behaviours[] = {
    {" id type types fields subtype subtypes values whatsits family_font current_attr is_direct "
     "is_node todirect tonode tostring __tostring __eq usedlist fix_node_lists getproperty "
     "setproperty set_properties_mode flush_properties_table get_properties_table ",
     CALL_UNWATCHED, 0, 0},
    {" count ", CALL_READS, SECOND, 0},
    {" dimensions ", CALL_MEASURES, 0, 0},
    {" getprev getboth prev getfield __index ", CALL_GETS_LINK, FIRST, 0},
    {" traverse traverse_char traverse_glyph traverse_list traverse_id ", CALL_TRAVERSES, 0, 0},
    {" new ", CALL_NEW, 0, 0},
    {" make_extensible ", CALL_MAKES, 0, 0},
    {" mlist_to_hlist ", CALL_MAKES, FIRST, 0},
    {" hpack vpack ", CALL_PACKS, FIRST, 0},
    {" copy copy_list ", CALL_COPIES, FIRST, 0},
    {" free flush_node ", CALL_FREES_NODE, 0, 0},
    {" flush_list ", CALL_FREES_LIST, 0, 0},
    {" setsubtype ", SETS(ASPECT_SUBTYPE)},
    {" setfont ", SETS(ASPECT_FONT)},
    {" setchar ", SETS(ASPECT_CHARACTER)},
    {" setglue ", SETS(ASPECT_SHRINK)},
    {" setwidth setheight setdepth setwhd setshift ", SETS(ASPECT_SIZE)},
    {" setdata ", SETS(ASPECT_SETTING)},
    {" setdir setdirection ", SETS(ASPECT_DIRECTION)},
    {" setfield __newindex ", CALL_SETS_FIELD, FIRST, 0},
    {" setnext setprev setboth setlist setdisc setleader setcomponents setnucleus setsub setsup ",
     CALL_LINKS, FIRST, 0},
    {" setlink ", CALL_LINKS, ALL, 0},
    {" setsplit ", CALL_SPLITS, FIRST | SECOND, 0},
    {" insert_before insert_after ", CALL_INSERTS, SECOND | THIRD, 0},
    {" remove ", CALL_REMOVES, SECOND, 0},
    {" write ", CALL_WRITES, ALL, 0},
    {" last_node ", CALL_TAKES_LAST, 0, 0},
    {" getbox ", CALL_GETS_BOX, 0, 0},
    {" setbox ", CALL_SETS_BOX, 0, 0},
    {NULL, CALL_READS, FIRST, 0},
};

static const Behaviour tex_behaviours[] = {
    {" getbox ", CALL_GETS_BOX, 0, 0},
    {" setbox ", CALL_SETS_BOX, 0, 0},
    {" getlist setlist ", CALL_FETCHES_PAGE, 0, 0},
    {" linebreak ", CALL_BREAKS_LINES, FIRST, 0},
    {" hyphenate ", CALL_READS, FIRST, 0},
    {" splitbox ", CALL_MAKES, 0, 0},
    {" saveboxresource ", CALL_GIVES_AWAY, 0, 0},
    {" set setskip setmuskip ", CALL_ASSIGNS, 0, 0},
    {" print sprint tprint cprint write ", CALL_PRINTS, 0, 0},
    {" setglue ", CALL_SETS_GLUE, 0, 0},
    {" error ", CALL_GIVES_ERROR, 0, 0},
    {NULL, CALL_UNWATCHED, 0, 0},
};

static const Behaviour token_behaviours[] = {{" scan_list ", CALL_MAKES, 0, 0},
                                             {" new ", CALL_MAKES_TOKEN, 0, 0},
                                             {NULL, CALL_UNWATCHED, 0, 0}};
static const Behaviour box_behaviours[] = {{" __index ", CALL_GETS_BOX, 0, 0},
                                           {NULL, CALL_SETS_BOX, 0, 0}};
static const Behaviour glue_behaviours[] = {{" __newindex ", CALL_ASSIGNS, 0, 0},
                                            {NULL, CALL_UNWATCHED, 0, 0}};
static const Behaviour page_behaviour = {NULL, CALL_FETCHES_PAGE, 0, 0};
static const Behaviour nest_behaviour = {NULL, CALL_FETCHES_NEST, 0, 0};

static const struct {
  const char *name;
  Aspect aspect;
} fields[] = {
    {"char", ASPECT_CHARACTER}, {"font", ASPECT_FONT},           {"subtype", ASPECT_SUBTYPE},
    {"width", ASPECT_SIZE},     {"height", ASPECT_SIZE},         {"depth", ASPECT_SIZE},
    {"shift", ASPECT_SIZE},     {"shrink_order", ASPECT_SHRINK}, {"data", ASPECT_SETTING},
    {"mode", ASPECT_SETTING},   {"stack", ASPECT_SETTING},       {"class", ASPECT_SETTING},
    {"type", ASPECT_SETTING},   {"dir", ASPECT_DIRECTION},       {"direction", ASPECT_DIRECTION}};

typedef struct {
  lua_CFunction original;
  CallRole role;
  uint8_t nodes;
  Aspect aspect;
  char name[48];
} Watched;

enum { WATCHED_LIMIT = 512, TYPE_BITS = 0xF };

static struct {
  Watched all[WATCHED_LIMIT];
  size_t count;
  const void *metatable;
  const char *field_names[COUNT_OF(fields)]; // Lua keeps one copy of each short string
} calls;

ALWAYS_INLINE Node node_in(const Value *value) {
  if (value->tag == TAG_INTEGER)
    return (uint64_t)value->integer <= UINT32_MAX ? (Node)value->integer : NO_NODE;
  const Userdata *const userdata = value->object;
  return value_tag(value) == LUA_TUSERDATA && userdata->metatable == calls.metatable
             ? *(const Node *)userdata->bytes
             : NO_NODE;
}

Node node_at(lua_State *lua, int index) {
  const Thread *const thread = (const Thread *)lua;
  const Value *const value = index < 0 ? thread->top + index : thread->call->function + index;
  return value < thread->top && value > thread->call->function ? node_in(value) : NO_NODE;
}

bool is_userdata_node(lua_State *lua, int index) {
  return lua_type(lua, index) == LUA_TUSERDATA && node_at(lua, index);
}

static Node sound_node_at(lua_State *lua, int index) {
  const Node node = node_at(lua, index);
  return node_is_sound(node) ? node : NO_NODE;
}

ALWAYS_INLINE void check_argument(lua_State *lua, const Value *value) {
  const Node node = node_in(value);
  if (UNLIKELY(node_is_in_memory(node) && node_is_dead(node))) check_use(lua, node);
}

// A closure's first upvalue is left to the original, as an iterator may have one.
static int iterate(lua_State *lua) {
  const Thread *const thread = (const Thread *)lua;
  const Value *const function = thread->call->function;
  if (checker.is_watching && function + 2 < thread->top)
    check_argument(lua, function + (function[2].tag == LUA_TNIL ? 1 : 2));
  return ((const Closure *)function->object)->upvalues[1].function(lua);
}

static int traverse(lua_State *lua, const Watched *watched) {
  enum { LOOP_VALUES = 3 };
  const int results = watched->original(lua);
  if (results != LOOP_VALUES || !lua_iscfunction(lua, -LOOP_VALUES)) return results;
  const int iterator = lua_gettop(lua) + 1 - LOOP_VALUES;
  if (!lua_getupvalue(lua, iterator, 1)) lua_pushnil(lua);
  lua_pushcfunction(lua, lua_tocfunction(lua, iterator));
  lua_pushcclosure(lua, iterate, 2);
  lua_replace(lua, iterator);
  return results;
}

// LuaTeX leaves back links to nodes that it has freed, and Lua cannot know.
static int get_link(lua_State *lua, const Watched *watched) {
  const Node node = node_at(lua, 1);
  const Node prev = node_is_in_memory(node) ? node_prev(node) : NO_NODE;
  if (UNLIKELY(node_is_in_memory(prev) && node_is_dead(prev)) && !mark_of(prev)->freed &&
      node_type(node) <= NODE_GLYPH)
    mark_of(prev)->is_excused = true;
  return watched->original(lua);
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
    if (field != calls.field_names[index]) continue;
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
  if (index <= lua_gettop(lua)) check_argument(lua, ((const Thread *)lua)->call->function + index);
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

NEVER_INLINE int run_with_role(lua_State *lua, const Watched *watched) {
  switch (watched->role) {
  case CALL_TRAVERSES: return traverse(lua, watched);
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

static const Watched *watched_in(const Call *call) {
  return ((const Closure *)call->function->object)->upvalues[0].object;
}

static int run_watched(lua_State *lua) {
  const Thread *const thread = (const Thread *)lua;
  const Watched *const watched = watched_in(thread->call);
  if (UNLIKELY(!checker.is_watching) && !checker_wakes(lua)) return watched->original(lua);
  const Value *argument = thread->call->function + 1;
  for (unsigned nodes = watched->nodes; nodes && argument < thread->top; nodes >>= 1, argument++)
    if (nodes & 1) check_argument(lua, argument);
  return watched->role == CALL_READS       ? watched->original(lua)
         : watched->role == CALL_GETS_LINK ? get_link(lua, watched)
                                           : run_with_role(lua, watched);
}

void calls_report_fatal(lua_State *lua, const Call *call) {
  if (!call->previous || value_tag(call->function) != TAG_C_CLOSURE ||
      ((const Closure *)call->function->object)->function != run_watched)
    return;
  const Watched *const watched = watched_in(call);
  if (watched->role == CALL_GIVES_ERROR) return;
  const int index = __builtin_ffs(watched->nodes);
  const Value *const argument = call->function + index;
  const bool is_given = argument < (call == ((const Thread *)lua)->call ? ((const Thread *)lua)->top
                                                                        : call->next->function);
  if (index && !(is_given && node_in(argument)))
    report(FINDING_LUA_ERROR, touch_now(lua), NO_NODE,
           "%s is given %s in place of a node, which is fatal in LuaTeX", watched->name,
           lua_typename(lua, is_given ? value_tag(argument) & TYPE_BITS : LUA_TNIL));
  else
    report(FINDING_LUA_ERROR, touch_now(lua), NO_NODE,
           "LuaTeX ends with a fatal error in this call of %s", watched->name);
}

// Takes the table from the top of the stack.
static void watch_table(lua_State *lua, const char *table, const Behaviour *behaviours) {
  for (lua_pushnil(lua); lua_istable(lua, -2) && lua_next(lua, -2); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING || !lua_iscfunction(lua, -1)) continue;
    const Behaviour *behaviour = behaviours;
    while (behaviour->names && !is_among(lua_tostring(lua, -2), behaviour->names)) behaviour++;
    if (behaviour->role == CALL_UNWATCHED || calls.count == WATCHED_LIMIT) continue;
    Watched *const watched = &calls.all[calls.count++];
    *watched = (Watched){lua_tocfunction(lua, -1), behaviour->role, behaviour->nodes,
                         .aspect = behaviour->aspect};
    snprintf(watched->name, sizeof watched->name, "%s.%s", table, lua_tostring(lua, -2));
    lua_pushvalue(lua, -2);
    lua_pushlightuserdata(lua, watched);
    lua_pushcclosure(lua, run_watched, 1);
    lua_rawset(lua, -5);
  }
  lua_pop(lua, lua_istable(lua, -1) ? 1 : 2);
}

static bool understands_userdata(lua_State *lua) {
  const void *const bytes = lua_newuserdata(lua, sizeof(Node));
  luaL_setmetatable(lua, NODE_METATABLE);
  const Userdata *const userdata = ((const Thread *)lua)->top[-1].object;
  luaL_getmetatable(lua, NODE_METATABLE);
  calls.metatable = lua_topointer(lua, -1);
  lua_pop(lua, 2);
  return calls.metatable && userdata->bytes == bytes && userdata->metatable == calls.metatable;
}

bool calls_start(lua_State *lua) {
  if (!understands_userdata(lua)) return false;
  printing_start(lua);
  for (size_t index = 0; index < COUNT_OF(fields); index++) {
    calls.field_names[index] = lua_pushstring(lua, fields[index].name);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &calls.field_names[index]);
  }
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(lua, -1, "node");
  lua_getfield(lua, -1, "direct");
  watch_table(lua, "node.direct", node_behaviours);
  watch_table(lua, "node", node_behaviours);
  lua_getfield(lua, -1, "tex");
  watch_table(lua, "tex", tex_behaviours);
  lua_getfield(lua, -1, "token");
  watch_table(lua, "token", token_behaviours);
  lua_getfield(lua, -1, "lang");
  watch_table(lua, "lang", tex_behaviours);
  lua_pop(lua, 1);
  const struct {
    const char *name;
    const Behaviour *behaviours;
  } metatables[] = {{NODE_METATABLE, node_behaviours}, {"tex.box", box_behaviours},
                    {"tex.skip", glue_behaviours},     {"tex.muskip", glue_behaviours},
                    {"tex.meta", glue_behaviours},     {"tex.lists", &page_behaviour},
                    {"luatex.nest", &nest_behaviour}};
  for (size_t index = 0; index < COUNT_OF(metatables); index++) {
    luaL_getmetatable(lua, metatables[index].name);
    watch_table(lua, metatables[index].name, metatables[index].behaviours);
  }
  return true;
}
