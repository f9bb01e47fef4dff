// The `fio` readers that font loaders call for each number. lua/library has the rest.
#include "lua/api/api.h"

static FILE *file_argument(lua_State *lua) {
  const luaL_Stream *const stream = luaL_checkudata(lua, 1, LUA_FILEHANDLE);
  if (!stream->closef) api_fail(lua, "attempt to use a closed file");
  return stream->f;
}

// Big-endian unless `reversed`; nil at the end of the file.
static int read_number(Api api, uint32_t bytes, bool is_signed, bool reversed) {
  FILE *const file = file_argument(api.lua);
  lua_Integer value = 0;
  for (uint32_t index = 0; index < bytes; index++) {
    const lua_Integer byte = getc_unlocked(file);
    if (byte == EOF) return api_return_nil(api);
    value |= byte << 8 * (reversed ? index : bytes - 1 - index);
  }
  const lua_Integer range = (lua_Integer)1 << 8 * bytes;
  return api_return_integer(api, is_signed && value >= range / 2 ? value - range : value);
}

#define READER(name, ...)                                                                          \
  static int api_fio_##name(Api api) {                                                             \
    return read_number(api, __VA_ARGS__);                                                          \
  }
#define READERS(bytes)                                                                             \
  READER(readcardinal##bytes, bytes, false, false)                                                 \
  READER(readcardinal##bytes##le, bytes, false, true)                                              \
  READER(readinteger##bytes, bytes, true, false)                                                   \
  READER(readinteger##bytes##le, bytes, true, true)
READERS(1)
READERS(2)
READERS(3)
READERS(4)

#define ROWS(IN, bytes)                                                                            \
  IN(fio, readcardinal##bytes)                                                                     \
  IN(fio, readcardinal##bytes##le) IN(fio, readinteger##bytes) IN(fio, readinteger##bytes##le)
#define FUNCTIONS(BOTH, DIRECT, IN) ROWS(IN, 1) ROWS(IN, 2) ROWS(IN, 3) ROWS(IN, 4)
DEFINE_LIBRARY(fio, FUNCTIONS)
