// Asks libkpathsea, for lua/library/kpse.lua. Each function takes a program's name first.
//
// The library is loaded at its first use, so that other runs do not pay for it. One instance
// serves the process: as in LuaTeX, the file databases are read once.
#include "base/process.h"
#include "lua/api/api.h"
#include "lua/api/helpers.h"

#include <dlfcn.h>
#include <kpathsea/kpathsea.h>

// The library never frees its tables.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define LEAKING(statement) __lsan_disable(), (statement), __lsan_enable()
#else
#define LEAKING(statement) (statement)
#endif

// clang-format off
#define SYMBOLS(X)                                                                                 \
  X(all_path_search) X(brace_expand) X(find_file_generic) X(init_format) X(new) X(path_expand)     \
  X(reset_program_name) X(set_program_enabled) X(set_program_name) X(var_expand) X(var_value)      \
  X(version_string) X(xputenv)
// clang-format on
#define AS_MEMBER(name) __typeof__(kpathsea_##name) *(name);
static struct { SYMBOLS(AS_MEMBER) } library;
static kpathsea instance;

static void load_library(lua_State *lua) {
  void *const handle = dlopen("libkpathsea.so.6", RTLD_NOW);
  if (!handle) api_fail(lua, "kpse needs Debian's package libkpathsea6: %s", dlerror());
#define LOOK_UP(name)                                                                              \
  if (!(library.name = dlsym(handle, "kpathsea_" #name))) api_fail(lua, "kpse: %s", dlerror());
  SYMBOLS(LOOK_UP)
}

// An installation is found from its programs: it is that of the luatex on PATH, if there is one.
static void make_instance(void) {
  Buffer program = {0};
  instance = library.new();
  library.set_program_name(
      instance, program_find("luatex", &program) ? buffer_text(&program) : "/proc/self/exe",
      "luatex");
  buffer_free(&program);
  library.xputenv(instance, "engine", "luatex");
  library.xputenv(instance, "KPATHSEA_WARNING", "0"); // to be without TeX is no fault
  // TeX Live's own places, before those that the library was built with.
  instance->format_info[kpse_cnf_format].client_path =
      "$SELFAUTOPARENT:$SELFAUTOPARENT/texmf-dist/web2c:";
  // Only --shell-escape lets a plugin start programs, such as mktextfm.
  for (kpse_file_format_type format = 0; format < kpse_last_format; format++)
    library.set_program_enabled(instance, format, false, kpse_src_cmdline);
}

static void open_as_program(lua_State *lua) {
  const char *const program = luaL_checkstring(lua, 1);
  if (!instance) {
    load_library(lua);
    LEAKING(make_instance());
  }
  LEAKING(library.reset_program_name(instance, program));
}

static kpse_file_format_type format_argument(lua_State *lua, int index) {
  return api_below(lua, index, kpse_last_format, "a format");
}

// Takes over `text`, which may be NULL. It is copied first, as a push may raise an error.
static void keep_answer(lua_State *lua, char *text) {
  if (text) buffer_append(&script_of(lua)->scratch, text, strlen(text) + 1);
  free(text);
}

static int push_answers(lua_State *lua) {
  const Buffer *const answers = &script_of(lua)->scratch;
  if (answers->failed) api_fail(lua, "out of memory");
  const size_t length = answers->length;
  const char *const texts = lua_pushlstring(lua, buffer_text(answers), length);
  int count = 0;
  for (const char *at = texts; at < texts + length; at += strlen(at) + 1, count++) {
    luaL_checkstack(lua, 1, "too many files");
    lua_pushstring(lua, at);
  }
  return count;
}

// (program, text)
static int push_expansion(lua_State *lua, string (**expand)(kpathsea, const_string)) {
  const char *const text = luaL_checkstring(lua, 2);
  open_as_program(lua);
  buffer_clear(&script_of(lua)->scratch);
  LEAKING(keep_answer(lua, (*expand)(instance, text)));
  return push_answers(lua);
}

static int expand_braces(lua_State *lua) {
  return push_expansion(lua, &library.brace_expand);
}

static int expand_path(lua_State *lua) {
  return push_expansion(lua, &library.path_expand);
}

static int expand_var(lua_State *lua) {
  return push_expansion(lua, &library.var_expand);
}

static int var_value(lua_State *lua) {
  return push_expansion(lua, &library.var_value);
}

// (program, name, a format's number or an expanded path, must exist, all): the files.
static int search(lua_State *lua) {
  const char *const name = luaL_checkstring(lua, 2);
  const char *const path = lua_type(lua, 3) == LUA_TSTRING ? lua_tostring(lua, 3) : NULL;
  const kpse_file_format_type format = path ? kpse_last_format : format_argument(lua, 3);
  open_as_program(lua);
  const bool wants_all = path || lua_toboolean(lua, 5);
  char **files = NULL;
  LEAKING(files = path ? library.all_path_search(instance, path, name)
                       : library.find_file_generic(instance, name, format, lua_toboolean(lua, 4),
                                                   wants_all));
  buffer_clear(&script_of(lua)->scratch);
  // The answer to a search for one file has no NULL after it.
  for (size_t index = 0; files && (wants_all || !index) && files[index]; index++)
    keep_answer(lua, files[index]);
  free(files);
  return push_answers(lua);
}

// (program, a format's number): its name, its path and its files' endings; nothing after the last.
static int describe_format(lua_State *lua) {
  if (api_integer(lua, 2) == kpse_last_format) return 0;
  const kpse_file_format_type format = format_argument(lua, 2);
  open_as_program(lua);
  LEAKING(library.init_format(instance, format));
  const kpse_format_info_type info = instance->format_info[format];
  lua_settop(lua, 0);
  lua_pushstring(lua, info.type);
  lua_pushstring(lua, info.path);
  const_string *const lists[] = {info.suffix, info.alt_suffix};
  for (size_t list = 0; list < COUNT_OF(lists); list++)
    for (const_string *ending = lists[list]; ending && *ending; ending++) {
      luaL_checkstack(lua, 1, NULL);
      lua_pushstring(lua, *ending);
    }
  return lua_gettop(lua);
}

static int version(lua_State *lua) {
  open_as_program(lua);
  lua_pushstring(lua, *library.version_string);
  return 1;
}

const luaL_Reg kpse_helpers[] = {{"describe_format", describe_format},
                                 {"expand_braces", expand_braces},
                                 {"expand_path", expand_path},
                                 {"expand_var", expand_var},
                                 {"search", search},
                                 {"var_value", var_value},
                                 {"version", version},
                                 {0}};
