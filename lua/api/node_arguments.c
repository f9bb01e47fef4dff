#include "lua/api/node_arguments.h"

#include <math.h>

static bool is_tolerated(int type, Demand demand) {
  switch (demand) {
  case ANY_VALUE: return true;
  case NODE_OR_OTHER_TYPE: return type != LUA_TUSERDATA && type != LUA_TLIGHTUSERDATA;
  case NODE_OR_NIL: return type == LUA_TNIL;
  case NODE_IF_NOT_NIL: return type <= LUA_TNIL;
  case NODE_IF_GIVEN: return type == LUA_TNONE;
  default: return false;
  }
}

void judge_odd_node(Api api, int index, Demand demand) {
  lua_State *const lua = api.lua;
  const int type = lua_type(lua, index);
  if (type == LUA_TNIL && api.direct) return;
  const uint64_t handle = api_handle(api, index);
  if (handle || !(api.direct || is_tolerated(type, demand)))
    api_refuse_handle(api, index, handle, false);
  if (type > LUA_TBOOLEAN && !(api.direct && lua_isinteger(lua, index)))
    api_doubt(lua, "a %snode was expected, not a %s, which LuaTeX takes for nil",
              api.direct ? "direct " : "", luaL_typename(lua, index));
}

static bool is_unusable_number(lua_State *lua, int index) {
  if (lua_isnumber(lua, index)) return false;
  if (lua_type(lua, index) > LUA_TBOOLEAN)
    api_doubt(lua, "a number was expected, not a %s, which LuaTeX takes for 0",
              luaL_typename(lua, index));
  return true;
}

int32_t take_odd_number(lua_State *lua, int index, bool rounds) {
  return is_unusable_number(lua, index) ? 0 : api_convert_number(lua, index, rounds);
}

float take_ratio(lua_State *lua, int index) {
  const lua_Number ratio = is_unusable_number(lua, index) ? 0 : lua_tonumber(lua, index);
  if (!(fabs(ratio) <= MAX_DIMENSION)) api_fail(lua, "the glue ratio %g is out of range", ratio);
  return (float)ratio;
}

static const char *const directions[] = {"TLT", "TRT", "LTL", "RTT"};

const char *direction_name(uint32_t direction) {
  return directions[direction];
}

static uint8_t horizontal(lua_State *lua, uint32_t direction) {
  if (direction > DIRECTION_TRT)
    api_fail(lua, "the vertical direction %s is not supported by tsbench", directions[direction]);
  return (uint8_t)direction;
}

uint8_t direction_named(lua_State *lua, const char *name) {
  for (uint32_t direction = 0; direction < COUNT_OF(directions); direction++)
    if (!strcmp(name, directions[direction])) return horizontal(lua, direction);
  api_fail(lua, "'%s' names no direction", name);
}

uint8_t take_direction_name(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING)
    api_fail(lua, "a direction's name, such as TLT, was expected, not a value of type %s",
             luaL_typename(lua, index));
  return direction_named(lua, lua_tostring(lua, index));
}

uint8_t take_direction_number(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TNUMBER)
    api_fail(lua, "a direction's number was expected, not a value of type %s",
             luaL_typename(lua, index));
  const uint32_t direction = (uint32_t)api_integer(lua, index);
  if (direction < COUNT_OF(directions)) return horizontal(lua, direction);
  api_doubt(lua, "%d is no direction, and LuaTeX takes it for TLT", (int32_t)direction);
  return DIRECTION_TLT;
}

void need_end_in_list(lua_State *lua, Node list, Node end) {
  if (!end) return;
  API_WALK(lua, node, list, NO_NODE) if (node == end) return;
  api_die(lua, "the node to stop at is not in the list, so LuaTeX would never return");
}
