// The engine's passes, called from Lua: packing, measuring, hyphenation, ligatures and kerns.
#include "lua/api/fields.h"
#include "lua/runtime/doomed.h"
#include "lua/runtime/soundness.h"

#include <math.h>

static Engine *checked(lua_State *lua, Node list, Node end, CheckDepth depth) {
  soundness_start(script_of(lua));
  soundness_check(script_of(lua), list, end, depth);
  return script_of(lua)->engine;
}

// (list, size, mode, direction): the box and its badness.
static int pack(Api api, bool vertical) {
  static const char *const modes[] = {"exactly", "additional", NULL};
  lua_State *const lua = api.lua;
  const scaled size = api_dimension(lua, 2);
  PackMode mode = PACK_ADDITIONAL;
  if (lua_type(lua, 3) == LUA_TSTRING) mode = (PackMode)luaL_checkoption(lua, 3, NULL, modes);
  if (lua_type(lua, 3) == LUA_TNUMBER) mode = (PackMode)api_below(lua, 3, 2, "a packing mode");
  const uint8_t direction = api_direction(lua, 4);
  const Node list = api_optional_list_node(api, 1);
  Engine *const engine = checked(lua, list, NO_NODE, CHECK_TOP);
  script_of(lua)->edits++; // the list gains an owner
  int32_t badness = 0;
  const Node box = vertical
                       ? engine->passes->vpack(engine, list, size, mode, MAX_DIMENSION, &badness)
                       : engine->passes->hpack(engine, list, size, mode, &badness);
  box_of(&engine->pool, box)->direction = direction;
  WATCH(lua, made, lua, box);
  api_push_node(api, box);
  return 1 + api_return_integer(api, badness);
}

static int api_hpack(Api api) {
  return pack(api, false);
}

static int api_vpack(Api api) {
  return pack(api, true);
}

// The first node is at `index`, and the one to stop at may follow it.
static int push_dimensions(Api api, int index, const Box *setting) {
  const Node list = api_optional_list_node(api, index);
  const Node end =
      lua_type(api.lua, index + 1) == LUA_TSTRING ? NO_NODE : api_optional_node(api, index + 1);
  Engine *const engine = checked(api.lua, list, end, CHECK_TOP);
  const Dimensions size = engine->passes->measure(engine, list, end, setting);
  lua_pushinteger(api.lua, size.width);
  lua_pushinteger(api.lua, size.height);
  lua_pushinteger(api.lua, size.depth);
  return 3;
}

static int api_dimensions(Api api) {
  lua_State *const lua = api.lua;
  if (lua_gettop(lua) < 4) return push_dimensions(api, 1, NULL);
  const Box setting = {.glue_set = api_ratio(lua, 1),
                       .glue_sign = (uint8_t)api_below(lua, 2, 3, "glue_sign"),
                       .glue_order = (uint8_t)api_below(lua, 3, ORDER_COUNT, "glue_order")};
  return push_dimensions(api, 4, &setting);
}

static const Box *optional_box(Api api, int index) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = api_optional_node(api, index);
  return node && node_type(pool, node) <= NODE_VLIST ? box_of(pool, node) : NULL;
}

static int api_rangedimensions(Api api) {
  const Box *const parent = optional_box(api, 1);
  if (!parent) api_fail(api.lua, "node.rangedimensions needs a box as its first argument");
  return push_dimensions(api, 2, parent);
}

// (glue, box, rounded)
static int api_effective_glue(Api api) {
  const Node glue = api_node_of_type(api, 1, NODE_GLUE);
  if (!glue) return api_return_nil(api);
  const GlueSpec *const spec = glue_spec(pool_of(api.lua), glue);
  const Box *const box = optional_box(api, 2);
  if (!box) return api_return_integer(api, spec->width);
  double width = spec->width;
  if (box->glue_sign == SIGN_STRETCHING && box->glue_order == spec->stretch_order)
    width += spec->stretch * (double)box->glue_set;
  if (box->glue_sign == SIGN_SHRINKING && box->glue_order == spec->shrink_order)
    width -= spec->shrink * (double)box->glue_set;
  if (lua_toboolean(api.lua, 3)) return api_return_integer(api, llround(width));
  lua_pushnumber(api.lua, width);
  return 1;
}

// Runs a pass from the first argument to the second, or to the end. The pass may replace either, so
// the range hangs from a head of its own meanwhile.
static int run_pass(Api api, Phase phase, Node (*pass)(Engine *engine, Node before, Node last)) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  doomed_free_all(lua);
  const Node first = api_optional_list_node(api, 1);
  const Node last = api_optional_list_node(api, 2);
  if (!first) return api_return_nil(api) + api_return_boolean(api, false);
  Node tail = NO_NODE;
  API_WALK(lua, node, first, NO_NODE) {
    tail = node;
    if (node == last) break;
  }
  const Node end = api_follow(lua, node_next(pool, tail));
  Node prev = pool_has_back_links(pool) ? node_prev(pool, first) : NO_NODE;
  if (!is_list_node(pool, prev) || node_next(pool, prev) != first) prev = NO_NODE;
  script_of(lua)->edits++;
  node_set_next(pool, tail, NO_NODE);
  Engine *const engine = checked(lua, first, NO_NODE, CHECK_DEEP);
  const Node head = node_new(pool, NODE_TEMP, 0, NO_NODE);
  node_couple(pool, head, first);
  const Phase resumed = engine_phase(engine, phase);
  tail = pass(engine, head, NO_NODE);
  if (resumed != PHASE_COUNT) engine_phase(engine, resumed);
  const Node result = node_cut_after(pool, head);
  node_couple(pool, tail, api_follow(lua, end));
  node_free(pool, head);
  if (api_follow(lua, prev)) node_couple(pool, prev, api_follow(lua, result));
  api_push_node(api, result);
  api_push_node(api, tail);
  return 2 + api_return_boolean(api, true);
}

static int api_hyphenating(Api api) {
  return run_pass(api, PHASE_HYPHENATE, script_of(api.lua)->engine->passes->hyphenate);
}

static int api_lang_hyphenate(Api api) {
  return api_hyphenating(api);
}

static int api_ligaturing(Api api) {
  return run_pass(api, PHASE_LIGATURE, script_of(api.lua)->engine->passes->ligature);
}

static int api_kerning(Api api) {
  return run_pass(api, PHASE_KERN, script_of(api.lua)->engine->passes->kern);
}

// (box, previous depth): the box after its interline glue, and the new depth.
static int api_prepend_prevdepth(Api api) {
  Engine *const engine = script_of(api.lua)->engine;
  const Box *const box = optional_box(api, 1);
  if (!box) return api_return_nil(api);
  const Node node = api_node(api, 1);
  const Node glue =
      interline_glue(&engine->pool, &engine->parameters, api_dimension(api.lua, 2), box->height);
  if (glue) WATCH(api.lua, made, api.lua, glue);
  if (glue) api_couple(api.lua, glue, node);
  const scaled depth = box->depth;
  api_push_node(api, glue ? glue : node);
  return 1 + api_return_integer(api, depth);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(hpack) BOTH(vpack) BOTH(dimensions) BOTH(rangedimensions) BOTH(effective_glue)              \
  BOTH(hyphenating) BOTH(ligaturing) BOTH(kerning) BOTH(prepend_prevdepth) IN(lang, hyphenate)
// clang-format on
DEFINE_LIBRARY(node_packing, FUNCTIONS)
