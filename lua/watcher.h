// What a checker or a profiler hears of a script. Without a watcher, each event costs one branch.
#pragma once

#include "engine/hooks.h"
#include "lua/api/field_names.h"
#include "lua/script.h"
#include "nodes/pool.h"

#include <lua.h>

// One plugin function's turn in a callback. On the stack, the function is at index 1, its
// arguments follow, and after the call its results follow those.
typedef struct {
  const char *callback, *description;
  int argument_count;
} FilterCall;

// Any member may be NULL. Those that get a Lua state, but for `failing`, may raise an error in it.
typedef struct Watcher {
  void *context;
  // The API is in place, and no plugin has been loaded.
  void (*opened)(void *context, Script *script, lua_State *lua);
  void (*loading)(void *context, lua_State *lua, const char *path, bool done);
  // Pushes a plugin's chunk, in the script's stead.
  void (*compiling)(void *context, lua_State *lua, const char *path);
  // A function, on top of the stack, is added to a callback.
  void (*registering)(void *context, lua_State *lua, const FilterCall *call);
  void (*entering)(void *context, lua_State *lua, const FilterCall *call);
  void (*leaving)(void *context, lua_State *lua, const FilterCall *call);
  // An error is on its way out of Lua: the message is on top, and the call stack is intact.
  void (*failing)(void *context, lua_State *lua);
  // Whether or not a plugin has the callback, the engine takes over the sound list that it leaves:
  // HOOK_LINEBREAK's to break it, HOOK_BUILDPAGE's for the page, HOOK_PRE_OUTPUT's to ship it out.
  void (*handing_over)(void *context, Hook hook, Node list);

  // An API function starts, with its arguments on the stack. See api_function_at. The nodes that it
  // walks unseen are added to the engine's nodes_walked.
  void (*calling)(void *context, lua_State *lua, uint32_t slot);
  // A node from node.new or a packer. Copies and frees are told to `nodes`.
  void (*made)(void *context, lua_State *lua, Node node);
  // Just before insert_before or insert_after changes anything.
  void (*inserting)(void *context, lua_State *lua, Node head, Node current, Node node);
  // Just before Lua writes a link, through any function. `head` stands for `list` too.
  void (*linking)(void *context, lua_State *lua, Node owner, FieldName link, Node target);
  // Just before Lua writes a field of an attribute entry.
  void (*writing_attribute)(void *context, lua_State *lua, Node entry);
  // Just before the error for a handle or a link that names no live node.
  void (*dead)(void *context, lua_State *lua, uint64_t handle, bool freeing);
  NodeObserver nodes; // in place of the pool's own, which the script needs for properties
} Watcher;

// Visits each list that Lua has put in a box register.
void script_each_stored_list(Script *script, void (*visit)(void *context, Node list),
                             void *context);
