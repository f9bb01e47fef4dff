// The first members of Lua 5.3's records, as far as they are read. lua_stack.c checks them.
#pragma once

#include <lua.h>
#include <stdint.h>

enum {
  TAG_PROTOTYPE = LUA_NUMTAGS,
  TAG_SHORT_STRING = LUA_TSTRING,
  TAG_LUA_CLOSURE = LUA_TFUNCTION,
  TAG_C_FUNCTION = LUA_TFUNCTION | 1 << 4,
  TAG_C_CLOSURE = LUA_TFUNCTION | 2 << 4,
  TAG_BITS = 0x3F,
  TAG_INTEGER = LUA_TNUMBER | 1 << 4,
};

#define OBJECT_HEADER                                                                              \
  void *next_object;                                                                               \
  uint8_t tag, colour

typedef struct {
  union {
    void *object;
    lua_CFunction function;
    lua_Integer integer;
  };
  int32_t tag;
} Value;

typedef struct {
  OBJECT_HEADER;
  uint8_t extra, short_length;
  uint32_t hash;
  size_t long_length;
  char bytes[];
} String;

typedef struct {
  OBJECT_HEADER;
  uint8_t user_tag;
  const void *metatable;
  size_t length;
  const void *user_value;
  char bytes[];
} Userdata;

typedef struct Prototype {
  OBJECT_HEADER;
  uint8_t parameters, is_vararg, registers;
  int32_t upvalue_count, constant_count, instruction_count, line_count, child_count, local_count;
  int32_t first_line, last_line;
  const void *constants;
  const uint32_t *instructions;
  const struct Prototype *const *children;
  const int32_t *lines; // by instruction
  const void *locals, *upvalues, *cache;
  const String *source;
  const void *grey_list;
} Prototype;

typedef struct {
  OBJECT_HEADER;
  uint8_t upvalue_count;
  const void *grey_list;
  union {
    Prototype *prototype;
    lua_CFunction function;
  };
  Value upvalues[]; // of a C closure
} Closure;

typedef struct Call {
  const Value *function, *top;
  const struct Call *previous, *next;
  const Value *base;
  const uint32_t *next_instruction;
} Call;

typedef struct {
  OBJECT_HEADER;
  uint16_t call_count;
  uint8_t status;
  const Value *top;
  const void *global;
  const Call *call;
} Thread;

static inline int value_tag(const Value *value) {
  return value->tag & TAG_BITS;
}

// The one that a call is running.
static inline uint32_t instruction_before(const Prototype *prototype, const uint32_t *next) {
  const size_t index = (size_t)(next - prototype->instructions);
  return index && index <= (size_t)prototype->instruction_count ? (uint32_t)index - 1 : 0;
}

static inline uint32_t line_of(const Prototype *prototype, uint32_t instruction) {
  return instruction < (uint32_t)prototype->line_count ? (uint32_t)prototype->lines[instruction]
                                                       : 0;
}

// Whether the instruction before is the one that enters a `for`, and so stands on its first line.
static inline int starts_for_body(const Prototype *prototype, uint32_t instruction) {
  enum {
    OPCODE = 0x3F,
    JUMP = 30,
    FOR_PREPARE = 40,
    FOR_CALL = 41,
    OFFSET_SHIFT = 14,
    BIAS = 0x1FFFF
  };
  const uint32_t *const body = prototype->instructions + instruction;
  if (!instruction) return 0;
  if ((body[-1] & OPCODE) != JUMP) return (body[-1] & OPCODE) == FOR_PREPARE;
  return (body[(int32_t)(body[-1] >> OFFSET_SHIFT) - BIAS] & OPCODE) == FOR_CALL;
}
