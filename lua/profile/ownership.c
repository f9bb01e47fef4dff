// Tells the profiled plugin, which is loaded last, from what was there before it: its dependencies,
// and any Lua in the text. A filter belongs to whoever first registers its function.
#include "lua/api/api.h"
#include "lua/profile/profiler.h"

// Its address is the registry's key for a table from function to "is the plugin's".
static const char OWNERS = 0;

bool ownership_is_plugin(const PluginJob *job, const char *path) {
  return !strcmp(path, job->script.plugins[job->script.plugin_count - 1]);
}

void ownership_open(lua_State *lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  set_text_field(lua, "__mode", "k");
  lua_setmetatable(lua, -2);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &OWNERS);
}

void ownership_note_filter(lua_State *lua, int index, bool is_own) {
  if (!lua_isfunction(lua, index)) return;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &OWNERS);
  lua_pushvalue(lua, index);
  if (lua_rawget(lua, -2) == LUA_TNIL) {
    lua_pushvalue(lua, index);
    lua_pushboolean(lua, is_own);
    lua_rawset(lua, -4);
  }
  lua_pop(lua, 2);
}

bool ownership_has_filter(lua_State *lua, int index) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &OWNERS);
  lua_pushvalue(lua, index);
  const bool is_own = lua_rawget(lua, -2) == LUA_TNIL || lua_toboolean(lua, -1);
  lua_pop(lua, 2);
  return is_own;
}

static bool has_file(const Sites *files, const char *file) {
  for (size_t index = 0; index < files->lines.count; index++)
    if (!strcmp(files->lines.items[index].file, file)) return true;
  return false;
}

size_t ownership_depth(const Profiler *profiler, lua_State *lua, int level) {
  size_t depth = 0;
  StackWalk walk = {.thread = lua, .level = level};
  for (size_t frames = 1; frames <= DEEPEST_STACK && stack_walk_next(profiler, &walk); frames++)
    if (has_file(profiler->files, plugin_file(&walk.frame))) depth = frames;
  return depth;
}
