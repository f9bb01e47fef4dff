#include "probe/code.h"

#include "probe/stream.h"

#define UNW_LOCAL_ONLY
#include <lauxlib.h>
#include <libunwind.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_API_NAME_BYTES = 128 };

static int report_object(struct dl_phdr_info *object, size_t size, void *context) {
  (void)size;
  (void)context;
  char program[PATH_MAX];
  const char *const path =
      *object->dlpi_name ? object->dlpi_name : realpath("/proc/self/exe", program);
  for (size_t index = 0; index < object->dlpi_phnum; index++) {
    const ElfW(Phdr) *const segment = &object->dlpi_phdr[index];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    const uint64_t low = object->dlpi_addr + segment->p_vaddr;
    const CodeRecord record = {low, low + segment->p_memsz, object->dlpi_addr, stream_text(path)};
    STREAM_WRITE(RECORD_OBJECT, record);
  }
  return 0;
}

void code_report_objects(void) {
  dl_iterate_phdr(report_object, NULL);
}

// Of the table on top of the stack, and of the tables in it as far as `depth`.
static void report_functions(lua_State *lua, const char *prefix, int depth) {
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING) continue;
    const char *const key = lua_tostring(lua, -2);
    char name[LONGEST_API_NAME_BYTES];
    snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "." : "", key);
    if (lua_iscfunction(lua, -1)) {
      const CodeRecord record = {(uintptr_t)lua_tocfunction(lua, -1), .name = stream_text(name)};
      STREAM_WRITE(RECORD_API, record);
    } else if (lua_istable(lua, -1) && depth && key[0] != '_' && strcmp(key, "loaded") != 0) {
      report_functions(lua, name, depth - 1);
    }
  }
}

// Reports the function that lua_gc is calling, when that first frees a block.
static void *allocate_and_look(void *is_looking, void *block, size_t old_bytes, size_t bytes) {
  (void)old_bytes;
  if (bytes) return realloc(block, bytes);
  free(block);
  unw_context_t context;
  unw_cursor_t cursor;
  if (!*(bool *)is_looking || unw_getcontext(&context) || unw_init_local(&cursor, &context))
    return NULL;
  *(bool *)is_looking = false;
  const uintptr_t entry = (uintptr_t)dlsym(RTLD_DEFAULT, "lua_gc");
  for (unw_proc_info_t callee = {0}, caller;
       unw_step(&cursor) > 0 && !unw_get_proc_info(&cursor, &caller); callee = caller) {
    if (caller.start_ip != entry) continue;
    const CodeRecord record = {callee.start_ip, .high = callee.end_ip};
    STREAM_WRITE(RECORD_COLLECTOR, record);
    break;
  }
  return NULL;
}

// The collector exports no name, so it is caught in the act, on a state of the probe's own.
static void report_collector(void) {
  bool is_looking = false;
  lua_State *const lua = lua_newstate(allocate_and_look, &is_looking);
  for (int whole = 0; lua && whole <= 1; whole++) {
    lua_newtable(lua);
    lua_pop(lua, 1);
    is_looking = true;
    lua_gc(lua, whole ? LUA_GCCOLLECT : LUA_GCSTEP, INT16_MAX);
    is_looking = false;
  }
  if (lua) lua_close(lua);
}

void code_report_lua(lua_State *lua) {
  if (!lua_checkstack(lua, LUA_MINSTACK)) return;
  lua_pushvalue(lua, LUA_REGISTRYINDEX);
  report_functions(lua, "", 1);
  lua_pushglobaltable(lua);
  report_functions(lua, "", 0);
  // The engine hides some libraries from the globals while it starts.
  if (lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE) == LUA_TTABLE)
    report_functions(lua, "", 2);
  lua_pop(lua, 3);
  report_collector();
}
