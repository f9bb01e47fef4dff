// The one-call functions of `zlib`, with which font loaders pack their caches.
#include "lua/api/api.h"

#include <libdeflate.h>

typedef enum { HEADER_NONE, HEADER_ZLIB, HEADER_GZIP, HEADER_EITHER } Header;

// zlib's window size also says which header a stream has.
static Header header_argument(lua_State *lua, int index) {
  const int32_t bits = api_integer(lua, index);
  return bits < 0 ? HEADER_NONE : bits < 16 ? HEADER_ZLIB : bits < 32 ? HEADER_GZIP : HEADER_EITHER;
}

// (text, level, method, window size)
static int api_zlib_compress(Api api) {
  enum { USUAL_LEVEL = 6, BEST_LEVEL = 9 };
  lua_State *const lua = api.lua;
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, 1, &length);
  const lua_Integer level = luaL_optinteger(lua, 2, USUAL_LEVEL);
  const Header header = header_argument(lua, 4);
  const size_t room = libdeflate_gzip_compress_bound(NULL, length);
  char *const packed = lua_newuserdatauv(lua, room, 0);
  struct libdeflate_compressor *const packer =
      libdeflate_alloc_compressor(level >= 0 && level <= BEST_LEVEL ? (int)level : USUAL_LEVEL);
  if (!packer) api_fail(lua, "out of memory");
  const size_t packed_length =
      (header == HEADER_NONE   ? libdeflate_deflate_compress
       : header == HEADER_GZIP ? libdeflate_gzip_compress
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
  Header header = header_argument(lua, 2);
  if (header == HEADER_EITHER) header = packed[0] == '\x1F' ? HEADER_GZIP : HEADER_ZLIB;
  enum { USUAL_ROOM_BYTES = 1 << 14 };
  luaL_Buffer unpacked;
  luaL_buffinit(lua, &unpacked);
  for (size_t room = 8 * length + USUAL_ROOM_BYTES;; room *= 2) {
    char *const text = luaL_prepbuffsize(&unpacked, room);
    struct libdeflate_decompressor *const unpacker = libdeflate_alloc_decompressor();
    if (!unpacker) api_fail(lua, "out of memory");
    size_t text_length = 0;
    const enum libdeflate_result result = (header == HEADER_NONE   ? libdeflate_deflate_decompress
                                           : header == HEADER_GZIP ? libdeflate_gzip_decompress
                                                                   : libdeflate_zlib_decompress)(
        unpacker, packed, length, text, room, &text_length);
    libdeflate_free_decompressor(unpacker);
    if (result == LIBDEFLATE_SUCCESS) return lua_pushlstring(lua, text, text_length) != NULL;
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) return api_return_nil(api);
  }
}

// (checksum so far, text), or the text alone.
static int checksum(Api api, uint32_t (*add)(uint32_t, const void *, size_t), uint32_t initial) {
  const bool continues = lua_type(api.lua, 1) == LUA_TNUMBER;
  size_t length = 0;
  const char *const text = luaL_optlstring(api.lua, 1 + continues, "", &length);
  const uint32_t earlier = continues ? (uint32_t)lua_tointeger(api.lua, 1) : initial;
  lua_pushnumber(api.lua, add(earlier, text, length));
  return 1;
}

static int api_zlib_crc32(Api api) {
  return checksum(api, libdeflate_crc32, 0);
}

static int api_zlib_adler32(Api api) {
  return checksum(api, libdeflate_adler32, 1);
}

#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(zlib, compress) IN(zlib, decompress) IN(zlib, crc32) IN(zlib, adler32)
DEFINE_LIBRARY(zlib, FUNCTIONS)
