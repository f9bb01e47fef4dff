#include "lua/check/compiler53.h"

#include <stdlib.h>

extern __typeof__(lua_newstate) lua53_newstate;
extern __typeof__(lua_load) lua53_load;

// One failure is final: Lua 5.3's parser can hang if it goes on after an emergency collection.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  bool *const has_failed = context;
  if (!size) {
    free(block);
    return NULL;
  }
  if (block && size <= old_size) return block;
  void *const grown = *has_failed ? NULL : realloc(block, size);
  *has_failed = !grown;
  return grown;
}

typedef struct {
  const char *bytes;
  size_t length;
} Unread;

static const char *read_all(lua_State *lua, void *context, size_t *length) {
  (void)lua;
  Unread *const unread = context;
  *length = unread->length;
  unread->length = 0;
  return unread->bytes;
}

bool compiler53_run(Compilation *compilation, const char *text, size_t length, const char *name) {
  *compilation = (Compilation){0};
  lua_State *const lua = compilation->state = lua53_newstate(allocate, &compilation->lacks_memory);
  const int status =
      lua ? lua53_load(lua, read_all, &(Unread){text, length}, name, "t") : LUA_ERRMEM;
  compilation->is_sound = status == LUA_OK;
  if (status == LUA_OK || status == LUA_ERRSYNTAX) return true;
  if (lua) lua53_close(lua);
  return false;
}
