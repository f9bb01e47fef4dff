// Stands in front of each function of the node library, and of those in `tex` that take or give
// nodes. The originals are called directly, so their errors read as before.
#include "probe/check/calls.h"

#include "base/strings.h"

#include <lauxlib.h>
#include <stdio.h>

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

enum { WATCHED_LIMIT = 512, TYPE_BITS = 0xF };

static struct {
  Watched all[WATCHED_LIMIT];
  size_t count;
  const void *metatable;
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
         : watched->role == CALL_TRAVERSES ? traverse(lua, watched)
                                           : run_with_effects(lua, watched);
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
  effects_start(lua);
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
