// The inside of a script, for the API.
#pragma once

#include "base/map.h"
#include "engine/state.h"
#include "lua/api/field_table.h"
#include "lua/runtime/heap.h"
#include "lua/watcher.h"

#include <lauxlib.h>
#include <stdio.h>

// X(name): a file that ends with DEFINE_LIBRARY(name, ...)
#define LIBRARIES(X)                                                                               \
  X(node_access)                                                                                   \
  X(node_attributes)                                                                               \
  X(node_glyphs)                                                                                   \
  X(node_life)                                                                                     \
  X(node_lists)                                                                                    \
  X(node_packing)                                                                                  \
  X(node_places)                                                                                   \
  X(node_traversal)                                                                                \
  X(callbacks)                                                                                     \
  X(bulk)                                                                                          \
  X(properties)                                                                                    \
  X(fio)                                                                                           \
  X(font)                                                                                          \
  X(unicode)                                                                                       \
  X(zlib)                                                                                          \
  X(lang)                                                                                          \
  X(messages)                                                                                      \
  X(system)                                                                                        \
  X(tex)

#define AS_LIBRARY_ID(name) LIBRARY_##name,
enum { LIBRARIES(AS_LIBRARY_ID) LIBRARY_COUNT, LIBRARY_SLOTS = 96 };

// The Lua tables that C uses. Plugins can reach most of them, so their contents are never trusted.
typedef enum {
  TABLE_INTERNAL,     // what lua/library builds on
  TABLE_HOOKS,        // a function for each Hook, plus 1
  TABLE_TYPES,        // name to number, and number to name
  TABLE_SUBTYPES,     // by type: name to number
  TABLE_PROPERTIES,   // by direct node
  TABLE_USER_VALUES,  // of user_defined whatsits, by the number of their text
  TABLE_ITERATORS,    // traverse_id's, by type and API
  TABLE_BOXES,        // the registers, as direct nodes
  TABLE_DUMPS,        // the set of strings that string.dump has made
  TABLE_NODE_METHODS, // the metatable of userdata nodes, which lua/library fills
  TABLE_COUNT
} TableId;

enum { DOOMED_LISTS = 16 };

typedef void ScriptWork(lua_State *lua, void *argument);

typedef struct {
  Node original, copy;
} CopiedNode;

struct Script {
  Engine *engine;
  lua_State *running; // the coroutine that an error from the pool is raised in
  const Watcher *watcher;
  const void *node_methods; // the address of TABLE_NODE_METHODS
  uint64_t edits; // links written and nodes freed by Lua: while it stands, sound lists stay sound

  lua_State *main;
  uint32_t lua_hooks; // a bit for each Hook that has a Lua function
  ScriptOptions options;
  int tables[TABLE_COUNT]; // references into the registry
  ScriptWork *work;        // on its way into a protected call
  void *work_argument;
  uint32_t depth; // of protected calls
  Error fatal;    // see api_die

  Node doomed[DOOMED_LISTS]; // a ring; see doomed.h
  size_t doomed_count;

  uint16_t *visits; // by node: the last check for soundness that met it
  size_t visit_capacity;
  uint16_t check;
  bool met_unfit_disc; // at any depth, in this check
  // The last result of copy_list is sound until the next edit, or the end of the callback.
  Node fresh_copy;
  uint64_t edits_at_copy;

  lua_State *properties; // once they are in use: a thread with their table at index 1
  bool copies_properties, inherits_properties, notes_copies;
  ARRAY(CopiedNode) copies;

  bool has_left_home;
  int home; // meanwhile, the folder that the program was in
  FILE *messages;
  bool line_is_open, ends_midline; // as texio left it, and as all writers did
  Buffer printed;                  // by \directlua, for TeX to read
  Buffer scratch;                  // for text that must not leak when an error is raised

  // The bulk API's keys: 1, 2, 3 and so on for each glyph code, or other tag, as it is first read.
  Map keys;
  ARRAY(uint32_t) key_tags;

  FieldIndex fields;
  Heap heap;
  uint64_t calls[LIBRARY_COUNT * LIBRARY_SLOTS];
};

ALWAYS_INLINE Script *script_of(lua_State *lua) {
  return *(Script **)lua_getextraspace(lua);
}

ALWAYS_INLINE bool script_is_checked(const Script *script) {
  return UNLIKELY(script->watcher) && script->watcher->dead;
}

ALWAYS_INLINE Pool *pool_of(lua_State *lua) {
  return &script_of(lua)->engine->pool;
}

ALWAYS_INLINE void push_table(lua_State *lua, TableId table) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script_of(lua)->tables[table]);
}

// Tells the watcher, if there is one and it listens.
#define WATCH(lua, event, ...)                                                                     \
  do {                                                                                             \
    const Watcher *const listener = script_of(lua)->watcher;                                       \
    if (UNLIKELY(listener) && listener->event) listener->event(listener->context, __VA_ARGS__);    \
  } while (0)

// The one way into Lua. Inside `work`, pool_fail raises a Lua error. Calls may nest.
bool script_protect(Script *script, ScriptWork *work, void *argument, Error *error);

// The parts of a script, in the order in which they are opened.
void sandbox_open(lua_State *lua);
void messages_open(lua_State *lua);
void hooks_attach(Script *script);
// Checks the lists that Lua may have changed, before control goes back to the engine.
void hooks_settle(lua_State *lua);
void sandbox_return_home(Script *script);
void messages_warn(Script *script, const char *text);
void messages_end_line(Script *script);
void messages_close(Script *script);
