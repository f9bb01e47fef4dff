// The `md5` and `sha2` libraries, with which font loaders name their instances.
#include "lua/api/helpers.h"

#include <md5.h>
#include <sha2.h>
#include <stdint.h>

// Defines push_KIND, which returns a string's digest as bytes.
#define DIGEST(kind, Context)                                                                      \
  static int push_##kind(lua_State *lua) {                                                         \
    size_t length = 0;                                                                             \
    const char *const text = luaL_checklstring(lua, 1, &length);                                   \
    Context context;                                                                               \
    uint8_t digest[kind##_DIGEST_LENGTH];                                                          \
    kind##Init(&context);                                                                          \
    kind##Update(&context, (const uint8_t *)text, length);                                         \
    kind##Final(digest, &context);                                                                 \
    lua_pushlstring(lua, (const char *)digest, sizeof digest);                                     \
    return 1;                                                                                      \
  }
DIGEST(MD5, MD5_CTX)
DIGEST(SHA256, SHA2_CTX)
DIGEST(SHA384, SHA2_CTX)
DIGEST(SHA512, SHA2_CTX)

const luaL_Reg md5_helpers[] = {{"sum", push_MD5}, {0}};
const luaL_Reg sha2_helpers[] = {
    {"digest256", push_SHA256}, {"digest384", push_SHA384}, {"digest512", push_SHA512}, {0}};
