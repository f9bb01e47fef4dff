#include "lua/runtime/doomed.h"

#include "lua/api/api.h"

static noreturn void refuse(lua_State *lua) {
  api_die(lua, "a node was freed twice");
}

static void free_slot(lua_State *lua, Node *slot) {
  const Node list = *slot;
  if (!list) return;
  *slot = NO_NODE;
  script_of(lua)->edits++;
  if (!is_list_node(pool_of(lua), list)) refuse(lua);
  list_free(pool_of(lua), list);
}

void doomed_add(lua_State *lua, Node list) {
  Script *const script = script_of(lua);
  script->edits++;
  if (script_is_checked(script)) {
    list_free(pool_of(lua), list);
    return;
  }
  uint32_t repeats = 0;
  for (size_t index = 0; index < DOOMED_LISTS; index++) repeats += script->doomed[index] == list;
  if (repeats) refuse(lua);
  Node *const slot = &script->doomed[script->doomed_count++ % DOOMED_LISTS];
  free_slot(lua, slot);
  *slot = list;
}

void doomed_free_all(lua_State *lua) {
  Script *const script = script_of(lua);
  if (!script->doomed_count) return;
  for (size_t index = 0; index < DOOMED_LISTS; index++) free_slot(lua, &script->doomed[index]);
  script->doomed_count = 0;
}
