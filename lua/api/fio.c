// `fio`, which reads binary numbers from a file, and `sio`, which reads them from a string.
#include "lua/api/api.h"

// A reader's arguments start with a file, or with a string and a position in it.
typedef struct {
  lua_State *lua;
  FILE *file;
  const char *at, *end;
  int next_argument;
} Input;

ALWAYS_INLINE Input fio_input(lua_State *lua) {
  const luaL_Stream *const stream = luaL_checkudata(lua, 1, LUA_FILEHANDLE);
  if (!stream->closef) api_fail(lua, "attempt to use a closed file");
  return (Input){.lua = lua, .file = stream->f, .next_argument = 2};
}

ALWAYS_INLINE Input sio_input(lua_State *lua) {
  size_t length = 0;
  const char *const text = luaL_checklstring(lua, 1, &length);
  const size_t skipped = (size_t)luaL_checkinteger(lua, 2) - 1;
  return (Input){lua, NULL, text + (skipped < length ? skipped : length), text + length, 3};
}

typedef struct {
  uint32_t bytes;
  bool is_signed, is_little_endian;
  uint32_t denominator; // 0 for a whole number
} Form;

// Pushes nothing at the end of the input.
ALWAYS_INLINE bool push_number(Input *input, Form form) {
  lua_Integer value = 0;
  for (uint32_t index = 0; index < form.bytes; index++) {
    const lua_Integer byte = input->file              ? getc_unlocked(input->file)
                             : input->at < input->end ? (uint8_t)*input->at++
                                                      : EOF;
    if (byte == EOF) return false;
    value |= byte << 8 * (form.is_little_endian ? index : form.bytes - 1 - index);
  }
  const lua_Integer range = (lua_Integer)1 << 8 * form.bytes;
  if (form.is_signed && value >= range / 2) value -= range;
  if (form.denominator)
    lua_pushnumber(input->lua, (double)value / form.denominator);
  else
    lua_pushinteger(input->lua, value);
  return true;
}

ALWAYS_INLINE int read_one(Input input, Form form) {
  if (!push_number(&input, form)) lua_pushnil(input.lua);
  return 1;
}

// (..., count, bytes in each unless the form says)
static int read_table(Input input, Form form) {
  enum { MOST_RESERVED = 1 << 16 };
  lua_State *const lua = input.lua;
  const int32_t count = api_integer(lua, input.next_argument);
  if (!form.bytes) form.bytes = api_below(lua, input.next_argument + 1, 5, "a number's size");
  lua_createtable(lua, count > 0 && count < MOST_RESERVED ? count : 0, 0);
  if (input.file) input = fio_input(lua); // a finaliser may have closed it
  for (int32_t done = 0; form.bytes && done < count && push_number(&input, form); done++)
    lua_rawseti(lua, -2, done + 1);
  return 1;
}

// (..., count)
static int read_several(Input input, Form form) {
  const int32_t count = api_integer(input.lua, input.next_argument);
  int done = 0;
  for (; done < count && push_number(&input, form); done++)
    luaL_checkstack(input.lua, 1, "too many bytes");
  return done;
}

// X(context, name, how it reads, its Form...)
#define WHOLE_READERS(X, context, size)                                                            \
  X(context, readcardinal##size, read_one, size, false, false, 0)                                  \
  X(context, readcardinal##size##le, read_one, size, false, true, 0)                               \
  X(context, readinteger##size, read_one, size, true, false, 0)                                    \
  X(context, readinteger##size##le, read_one, size, true, true, 0)
#define READERS(X, context)                                                                        \
  WHOLE_READERS(X, context, 1)                                                                     \
  WHOLE_READERS(X, context, 2)                                                                     \
  WHOLE_READERS(X, context, 3)                                                                     \
  WHOLE_READERS(X, context, 4)                                                                     \
  X(context, readfixed2, read_one, 2, false, false, 1 << 8)                                        \
  X(context, readfixed4, read_one, 4, true, false, 1 << 16)                                        \
  X(context, read2dot14, read_one, 2, true, false, 1 << 14)                                        \
  X(context, readcardinaltable, read_table, 0, false, false, 0)                                    \
  X(context, readintegertable, read_table, 0, true, false, 0)                                      \
  X(context, readbytetable, read_table, 1, false, false, 0)                                        \
  X(context, readbytes, read_several, 1, false, false, 0)

#define DEFINE_READER(library, name, read, ...)                                                    \
  static int api_##library##_##name(Api api) {                                                     \
    return read(library##_input(api.lua), (Form){__VA_ARGS__});                                    \
  }
READERS(DEFINE_READER, fio)
READERS(DEFINE_READER, sio)

static int api_fio_getposition(Api api) {
  const long position = ftell(fio_input(api.lua).file);
  return position < 0 ? api_return_nil(api) : api_return_integer(api, position);
}

static int seek(Api api, int origin) {
  const long offset = luaL_checkinteger(api.lua, 2);
  return fseek(fio_input(api.lua).file, offset, origin) ? api_return_nil(api)
                                                        : api_return_integer(api, 0);
}

static int api_fio_setposition(Api api) {
  return seek(api, SEEK_SET);
}

static int api_fio_skipposition(Api api) {
  return seek(api, SEEK_CUR);
}

// A line ends with LF, CR or both.
static int api_fio_readline(Api api) {
  FILE *const file = fio_input(api.lua).file;
  Buffer *const line = &script_of(api.lua)->scratch;
  buffer_clear(line);
  int byte = 0;
  while ((byte = getc_unlocked(file)) != EOF && byte != '\n' && byte != '\r')
    buffer_append(line, &(char){(char)byte}, 1);
  if (line->failed) api_fail(api.lua, "out of memory");
  if (byte == EOF && !line->length) return api_return_nil(api);
  if (byte == '\r' && (byte = getc_unlocked(file)) != '\n') ungetc(byte, file);
  lua_pushlstring(api.lua, buffer_text(line), line->length);
  return 1;
}

// clang-format off
#define IN_BOTH(IN, name, ...) IN(fio, name) IN(sio, name)
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  READERS(IN_BOTH, IN) IN(fio, getposition) IN(fio, setposition) IN(fio, skipposition)             \
  IN(fio, readline)
// clang-format on
DEFINE_LIBRARY(fio, FUNCTIONS)
