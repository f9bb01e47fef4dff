#include "lua/api/api.h"

#include <inttypes.h>
#include <math.h>

#define AS_LIBRARY(name) &name##_library,
static const Library *const libraries[] = {LIBRARIES(AS_LIBRARY)};

// The files of lua/library have chunk names that start like this.
static const char LIBRARY_CHUNK[] = "=[tsbench";

// Pushes the message after the position of the nearest line of a plugin.
static void push_located(lua_State *lua, const char *message) {
  luaL_checkstack(lua, 2, NULL);
  lua_Debug frame;
  int level = 0;
  while (lua_getstack(lua, level, &frame) && lua_getinfo(lua, "Sl", &frame) &&
         (frame.currentline < 0 || !strncmp(frame.source, LIBRARY_CHUNK, strlen(LIBRARY_CHUNK))))
    level++;
  luaL_where(lua, level);
  lua_pushstring(lua, message);
  lua_concat(lua, 2);
}

static void push_error(lua_State *lua, const char *format, va_list arguments) {
  Error error;
  error_set_list(&error, format, arguments);
  push_located(lua, error.message);
}

void api_fail(lua_State *lua, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  push_error(lua, format, arguments);
  va_end(arguments);
  lua_error(lua);
  __builtin_unreachable();
}

void api_die(lua_State *lua, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  push_error(lua, format, arguments);
  va_end(arguments);
  Error *const fatal = &script_of(lua)->fatal;
  if (script_is_checked(script_of(lua)) && !fatal->message[0])
    error_set(fatal, "%s", lua_tostring(lua, -1));
  lua_error(lua);
  __builtin_unreachable();
}

void api_doubt(lua_State *lua, const char *format, ...) {
  if (!script_is_checked(script_of(lua))) return;
  va_list arguments;
  va_start(arguments, format);
  push_error(lua, format, arguments);
  va_end(arguments);
  lua_error(lua);
}

void api_relocate_error(lua_State *lua) {
  const char *const message = lua_tostring(lua, -1);
  const char *const position = LIBRARY_CHUNK + 1;
  const char *const rest = strstr(message, ": ");
  if (rest && !strncmp(message, position, strlen(position))) push_located(lua, rest + 2);
}

void api_refuse_handle(Api api, int index, uint64_t handle, bool freeing) {
  lua_State *const lua = api.lua;
  if (!handle)
    api_die(lua, "a %snode was expected, not %s%s", api.direct ? "direct " : "",
            lua_isnoneornil(lua, index) ? "" : "a ",
            lua_isnone(lua, index) ? "nil" : luaL_typename(lua, index));
  if (pool_is_live(pool_of(lua), handle))
    api_fail(lua, "an attribute node cannot be linked, copied, freed or given attributes");
  WATCH(lua, dead, lua, handle, freeing);
  (freeing ? api_die : api_fail)(lua, "node %" PRIu64 " was freed, or never was a node", handle);
  __builtin_unreachable();
}

void api_refuse_link(lua_State *lua, Node node) {
  WATCH(lua, dead, lua, node, false);
  api_fail(lua, "corrupt node list: it holds a node that was freed");
}

void api_refuse_prev(lua_State *lua) {
  const Storage *const storage = &script_of(lua)->engine->options.storage;
  api_fail(lua, "nodes have no prev link in the %s layout%s: try --links double",
           storage_layout_name(storage->layout),
           storage->links == LINKS_SINGLE ? " with single links" : "");
}

void push_userdata_node(lua_State *lua, Node node) {
  enum { HEADER_BYTES = 32 }; // of a userdata with no user values
  *(Node *)lua_newuserdatauv(lua, USERDATA_NODE_BYTES - HEADER_BYTES, 0) = node;
  push_table(lua, TABLE_NODE_METHODS);
  lua_setmetatable(lua, -2);
}

int32_t api_convert_number(lua_State *lua, int index, bool rounds) {
  if (lua_type(lua, index) <= LUA_TBOOLEAN) return 0;
  int is_number = 0;
  const lua_Number value = lua_tonumberx(lua, index, &is_number);
  if (!is_number) api_fail(lua, "a number was expected, not a %s", luaL_typename(lua, index));
  const lua_Number rounded = floor(value + 0.5);
  if (!(rounded >= INT32_MIN && rounded <= INT32_MAX))
    api_fail(lua, "the number %.14g does not fit in 32 bits", value);
  return rounds ? (int32_t)rounded : 0;
}

Node api_find_tail(lua_State *lua, Node list) {
  Node last = NO_NODE;
  API_WALK(lua, node, list, NO_NODE) last = node;
  return last;
}

Node api_find_before(lua_State *lua, Node head, Node node) {
  const Pool *const pool = pool_of(lua);
  const Node prev = pool_has_back_links(pool) ? node_prev(pool, node) : NO_NODE;
  if (LIKELY(is_list_node(pool, prev) && node_next(pool, prev) == node)) return prev;
  API_WALK(lua, before, head, NO_NODE) if (node_next(pool, before) == node) return before;
  api_fail(lua, "the node is not in the list that starts at the given head");
}

const char *api_type_name(lua_State *lua, NodeType type) {
  push_table(lua, TABLE_TYPES);
  const char *const name = lua_rawgeti(lua, -1, type) == LUA_TSTRING ? lua_tostring(lua, -1) : "?";
  lua_remove(lua, -2);
  return name;
}

void set_integer_field(lua_State *lua, const char *name, lua_Integer value) {
  lua_pushinteger(lua, value);
  lua_setfield(lua, -2, name);
}

void set_text_field(lua_State *lua, const char *name, const char *text) {
  lua_pushstring(lua, text);
  lua_setfield(lua, -2, name);
}

void push_internal(lua_State *lua, const char *name) {
  push_table(lua, TABLE_INTERNAL);
  lua_getfield(lua, -1, name);
  lua_remove(lua, -2);
}

const ApiFunction *api_function_at(uint32_t slot) {
  const uint32_t library = slot / LIBRARY_SLOTS;
  if (library >= LIBRARY_COUNT || slot % LIBRARY_SLOTS >= libraries[library]->count) return NULL;
  return &libraries[library]->functions[slot % LIBRARY_SLOTS];
}

void script_each_call_count(const Script *script,
                            void (*visit)(void *context, const char *name, uint64_t calls),
                            void *context) {
  for (uint32_t slot = 0; slot < COUNT_OF(script->calls); slot++) {
    if (!script->calls[slot]) continue;
    const ApiFunction *const function = api_function_at(slot);
    char name[80];
    snprintf(name, sizeof name, "%s.%s", function->table, function->name);
    visit(context, name, script->calls[slot]);
  }
}

// Replaces the table on top with its field `name`, a table that is made if need be.
static void enter_table(lua_State *lua, const char *name) {
  if (lua_getfield(lua, -1, name) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_createtable(lua, 0, LOOSE_TABLE_KEYS);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, name);
  }
  lua_remove(lua, -2);
}

// Pushes a table such as node.direct.
static void push_library_table(lua_State *lua, const char *path) {
  if (!strcmp(path, "internal")) {
    push_table(lua, TABLE_INTERNAL);
    return;
  }
  const bool is_direct = !strcmp(path, "node.direct");
  lua_pushglobaltable(lua);
  enter_table(lua, is_direct ? "node" : path);
  if (is_direct) enter_table(lua, "direct");
}

void api_open(lua_State *lua) {
  for (uint32_t slot = 0; slot < LIBRARY_COUNT * LIBRARY_SLOTS; slot++) {
    const ApiFunction *const function = api_function_at(slot);
    if (!function) continue;
    push_library_table(lua, function->table);
    lua_pushcfunction(lua, function->function);
    lua_setfield(lua, -2, function->name);
    lua_settop(lua, 0);
  }
  static const struct {
    const char *name;
    TableId table;
  } shared[] = {{"types", TABLE_TYPES}, {"subtypes", TABLE_SUBTYPES}, {"boxes", TABLE_BOXES}};
  push_table(lua, TABLE_INTERNAL);
  for (size_t index = 0; index < COUNT_OF(shared); index++) {
    push_table(lua, shared[index].table);
    lua_setfield(lua, -2, shared[index].name);
  }
  push_table(lua, TABLE_NODE_METHODS);
  script_of(lua)->node_methods = lua_topointer(lua, -1);
  lua_settop(lua, 0);
  field_index_open(lua, &script_of(lua)->fields);
}
