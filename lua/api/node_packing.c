// The engine's passes, called from Lua: packing, measuring, hyphenation, ligatures and kerns.
#include "lua/api/fields.h"
#include "lua/runtime/doomed.h"
#include "lua/runtime/soundness.h"

#include <limits.h>
#include <math.h>

static Engine *checked(lua_State *lua, Node list, Node end, CheckDepth depth) {
  soundness_start(script_of(lua));
  soundness_check(script_of(lua), list, end, depth);
  return script_of(lua)->engine;
}

static PackMode mode_argument(Api api, bool vertical) {
  static const char *const modes[] = {"exactly", "additional", "cal_expand_ratio", "subst_ex_font"};
  lua_State *const lua = api.lua;
  const uint32_t known = vertical ? 2 : COUNT_OF(modes);
  const bool is_named = lua_type(lua, 3) == LUA_TSTRING;
  uint32_t mode = lua_type(lua, 3) == LUA_TNUMBER ? (uint32_t)api_integer(lua, 3) : !is_named;
  while (is_named && mode < known && strcmp(lua_tostring(lua, 3), modes[mode]) != 0) mode++;
  if (mode <= PACK_ADDITIONAL) return (PackMode)mode;
  if (mode < known) api_fail(lua, "the packing mode %s is not supported by tsbench", modes[mode]);
  // Each of LuaTeX's packers tests either the name or the number.
  const bool tests_name = vertical || api.direct;
  (is_named == tests_name ? api_fail : api_doubt)(
      lua, "the packing mode must be 'exactly' or 'additional', not '%s'", lua_tostring(lua, 3));
  return is_named || vertical ? PACK_ADDITIONAL : PACK_EXACTLY;
}

static uint8_t direction_argument(lua_State *lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING) return take_direction_name(lua, index);
  return lua_type(lua, index) == LUA_TNUMBER ? take_direction_number(lua, index) : DIRECTION_TLT;
}

// (list, size, mode, direction): the box and its badness.
static int pack(Api api, bool vertical) {
  lua_State *const lua = api.lua;
  const scaled size = take_number(lua, 2, true);
  const PackMode mode = mode_argument(api, vertical);
  // LuaTeX's vpack looks for a direction only after a mode's name.
  const uint8_t direction =
      vertical && lua_type(lua, 3) != LUA_TSTRING ? DIRECTION_TLT : direction_argument(lua, 4);
  const Node list = take_list_node(api, 1, NODE_ONLY);
  Engine *const engine = checked(lua, list, NO_NODE, CHECK_TOP);
  API_WALK(lua, node, vertical ? list : NO_NODE, NO_NODE) {
    if (node_is_glyph(&engine->pool, node)) api_die(lua, "a list for vpack cannot hold a glyph");
  }
  script_of(lua)->edits++; // the list gains an owner
  int32_t badness = 0;
  const Node box = vertical
                       ? engine->passes->vpack(engine, list, size, mode, MAX_DIMENSION, &badness)
                       : engine->passes->hpack(engine, list, size, mode, &badness);
  box_set_direction(&engine->pool, box, direction);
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

static int push_dimensions(Api api, Node list, Node end, GlueSetting setting) {
  Engine *const engine = checked(api.lua, list, end, CHECK_TOP);
  const Dimensions size = engine->passes->measure(engine, list, end, setting);
  lua_pushinteger(api.lua, size.width);
  lua_pushinteger(api.lua, size.height);
  lua_pushinteger(api.lua, size.depth);
  return 3;
}

// ([glue_set, glue_sign, glue_order,] first, [end,] [direction])
static int api_dimensions(Api api) {
  lua_State *const lua = api.lua;
  need_arguments(lua, 1, INT_MAX);
  const bool is_set = api.direct ? lua_gettop(lua) > 3 : lua_type(lua, 1) == LUA_TNUMBER;
  if (is_set && lua_gettop(lua) < 4) return api_push_node(api, take_node(api, 1, ANY_VALUE));
  GlueSetting setting = {0};
  if (is_set)
    setting = (GlueSetting){.ratio = take_ratio(lua, 1),
                            .sign = (uint8_t)take_below(lua, 2, 3, "glue_sign"),
                            .order = (uint8_t)take_below(lua, 3, ORDER_COUNT, "glue_order")};
  const int first = is_set ? 4 : 1;
  const bool has_end = lua_type(lua, first + 1) != LUA_TSTRING;
  // The horizontal directions all measure alike.
  if (!has_end) direction_argument(lua, first + 1);
  direction_argument(lua, first + 2);
  const Node list = take_list_node(api, first, NODE_ONLY);
  return push_dimensions(api, list, has_end ? take_node(api, first + 1, NODE_IF_NOT_NIL) : NO_NODE,
                         setting);
}

static Node optional_box(Api api, int index, Demand demand) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = take_node(api, index, demand);
  return node && node_type(pool, node) <= NODE_VLIST ? node : NO_NODE;
}

static int api_rangedimensions(Api api) {
  need_arguments(api.lua, 2, INT_MAX);
  const Node parent = optional_box(api, 1, NODE_ONLY);
  if (!parent) api_doubt(api.lua, "rangedimensions needs a box as its first argument");
  const Node list = take_list_node(api, 2, NODE_ONLY);
  return push_dimensions(api, list, take_node(api, 3, NODE_IF_GIVEN),
                         parent ? box_setting(pool_of(api.lua), parent) : (GlueSetting){0});
}

// (glue, box, rounded)
static int api_effective_glue(Api api) {
  const Node glue = take_node_of_type(api, 1, NODE_GLUE);
  if (!glue) return api_return_nil(api);
  const GlueSpec spec = glue_amount(pool_of(api.lua), glue);
  const Node box = optional_box(api, 2, NODE_OR_OTHER_TYPE);
  if (!box) return api_return_integer(api, spec.width);
  const GlueSetting setting = box_setting(pool_of(api.lua), box);
  double width = spec.width;
  if (setting.sign == SIGN_STRETCHING && setting.order == spec.stretch_order)
    width += spec.stretch * (double)setting.ratio;
  if (setting.sign == SIGN_SHRINKING && setting.order == spec.shrink_order)
    width -= spec.shrink * (double)setting.ratio;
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
  const bool hyphenates = phase == PHASE_HYPHENATE;
  const Node first = take_list_node(api, 1, hyphenates ? NODE_ONLY : NODE_IF_GIVEN);
  // LuaTeX's direct.hyphenating never reads its second argument.
  const Node last = hyphenates && api.direct
                        ? NO_NODE
                        : take_list_node(api, 2, hyphenates ? NODE_OR_OTHER_TYPE : NODE_IF_GIVEN);
  if (!first && !hyphenates && lua_gettop(lua)) api_refuse_handle(api, 1, NO_NODE, false);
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
  // LuaTeX's kerning gives only the tail that it was given.
  api_push_node(api, phase == PHASE_KERN && !last ? NO_NODE : tail);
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
  const Node box = optional_box(api, 1, NODE_ONLY);
  if (api.direct)
    api_doubt(api.lua, "node.direct.prepend_prevdepth gives nil for every box in LuaTeX 1.15");
  if (!box || api.direct) return api_return_nil(api);
  const Node node = api_node(api, 1);
  const Node glue = interline_glue(&engine->pool, &engine->parameters, take_integer(api.lua, 2),
                                   box_height(&engine->pool, box));
  if (glue) WATCH(api.lua, made, api.lua, glue);
  if (glue) api_couple(api.lua, glue, node);
  const scaled depth = box_depth(&engine->pool, box);
  api_push_node(api, glue ? glue : node);
  return 1 + api_return_integer(api, depth);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(hpack) BOTH(vpack) BOTH(dimensions) BOTH(rangedimensions) BOTH(effective_glue)              \
  BOTH(hyphenating) BOTH(ligaturing) BOTH(kerning) BOTH(prepend_prevdepth) IN(lang, hyphenate)
// clang-format on
DEFINE_LIBRARY(node_packing, FUNCTIONS)
