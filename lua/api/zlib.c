// The one-call functions of `zlib`, with which font loaders pack their caches.
#include "lua/api/api.h"

#include <libdeflate.h>

// A negative window size asks for a stream with no header.
static bool is_raw(lua_State *lua, int index) {
  return api_integer(lua, index) < 0;
}

// (text, level, method, window size)
static int api_zlib_compress(Api api) {
  enum { USUAL_LEVEL = 6, BEST_LEVEL = 9 };
  lua_State *const lua = api.lua;
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, 1, &length);
  const int32_t level = api_integer(lua, 2);
  const bool raw = is_raw(lua, 4);
  const size_t room = libdeflate_zlib_compress_bound(NULL, length);
  char *const packed = lua_newuserdatauv(lua, room, 0);
  struct libdeflate_compressor *const packer =
      libdeflate_alloc_compressor(level > 0 && level <= BEST_LEVEL ? level : USUAL_LEVEL);
  if (!packer) api_fail(lua, "out of memory");
  const size_t packed_length = (raw ? libdeflate_deflate_compress
                                    : libdeflate_zlib_compress)(packer, text, length, packed, room);
  libdeflate_free_compressor(packer);
  lua_pushlstring(lua, packed, packed_length);
  return 1;
}

// (text, window size): nil if the text is damaged.
static int api_zlib_decompress(Api api) {
  lua_State *const lua = api.lua;
  size_t length = 0;
  const char *const packed = luaL_checklstring(lua, 1, &length);
  const bool raw = is_raw(lua, 2);
  for (size_t room = 8 * length + 64;; room *= 2) {
    char *const text = lua_newuserdatauv(lua, room, 0);
    struct libdeflate_decompressor *const unpacker = libdeflate_alloc_decompressor();
    if (!unpacker) api_fail(lua, "out of memory");
    size_t text_length = 0;
    const enum libdeflate_result result =
        (raw ? libdeflate_deflate_decompress
             : libdeflate_zlib_decompress)(unpacker, packed, length, text, room, &text_length);
    libdeflate_free_decompressor(unpacker);
    if (result == LIBDEFLATE_SUCCESS) return lua_pushlstring(lua, text, text_length) != NULL;
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) return api_return_nil(api);
    lua_pop(lua, 1);
  }
}

// (checksum so far, text), or the text alone.
static int api_zlib_crc32(Api api) {
  const bool continues = lua_type(api.lua, 1) == LUA_TNUMBER;
  size_t length = 0;
  const char *const text = luaL_optlstring(api.lua, 1 + continues, "", &length);
  const uint32_t earlier = continues ? (uint32_t)lua_tointeger(api.lua, 1) : 0;
  return api_return_integer(api, libdeflate_crc32(earlier, text, length));
}

#define FUNCTIONS(BOTH, DIRECT, IN) IN(zlib, compress) IN(zlib, decompress) IN(zlib, crc32)
DEFINE_LIBRARY(zlib, FUNCTIONS)
