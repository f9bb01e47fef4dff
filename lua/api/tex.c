// The engine's side of the `tex` library: parameters, counts, lists and line breaking.
#include "lua/api/fields.h"
#include "lua/runtime/doomed.h"
#include "lua/runtime/soundness.h"

typedef enum { KIND_INTEGER, KIND_DIMENSION, KIND_GLUE } ParameterKind;

typedef struct {
  const char *name;
  ParameterKind kind;
  size_t offset;
} Parameter;

#define INTEGER_ROW(name, ...) {#name, KIND_INTEGER, offsetof(Parameters, name)},
#define DIMENSION_ROW(name, ...) {#name, KIND_DIMENSION, offsetof(Parameters, name)},
#define GLUE_ROW(name, ...) {#name, KIND_GLUE, offsetof(Parameters, name)},
static const Parameter parameter_table[] = {
    INTEGER_PARAMETERS(INTEGER_ROW) DIMENSION_PARAMETERS(DIMENSION_ROW) GLUE_PARAMETERS(GLUE_ROW)};

static void *address_of(Parameters *parameters, const Parameter *parameter) {
  return (char *)parameters + parameter->offset;
}

static const Parameter *parameter_argument(lua_State *lua) {
  return &parameter_table[api_below(lua, 1, COUNT_OF(parameter_table), "a parameter")];
}

// (number): its name and kind, or nothing after the last.
static int api_internal_describe_parameter(Api api) {
  static const char *const kinds[] = {"integer", "dimension", "glue"};
  if (api_integer(api.lua, 1) == COUNT_OF(parameter_table)) return 0;
  const Parameter *const parameter = parameter_argument(api.lua);
  lua_pushstring(api.lua, parameter->name);
  lua_pushstring(api.lua, kinds[parameter->kind]);
  return 2;
}

static int push_spec(lua_State *lua, GlueSpec spec) {
  const int32_t parts[] = {spec.width, spec.stretch, spec.shrink, spec.stretch_order,
                           spec.shrink_order};
  for (size_t index = 0; index < COUNT_OF(parts); index++) lua_pushinteger(lua, parts[index]);
  return COUNT_OF(parts);
}

// (number): its value; for glue, five.
static int api_internal_get_parameter(Api api) {
  const Parameter *const parameter = parameter_argument(api.lua);
  const void *const value = address_of(&script_of(api.lua)->engine->parameters, parameter);
  if (parameter->kind != KIND_GLUE) return api_return_integer(api, *(const int32_t *)value);
  return push_spec(api.lua, ((const GlueSource *)value)->spec);
}

static GlueSpec spec_arguments(lua_State *lua, int first) {
  return (GlueSpec){api_dimension(lua, first), api_dimension(lua, first + 1),
                    api_dimension(lua, first + 2),
                    (uint8_t)api_below(lua, first + 3, ORDER_COUNT, "stretch_order"),
                    (uint8_t)api_below(lua, first + 4, ORDER_COUNT, "shrink_order")};
}

static int32_t number_argument(lua_State *lua, int index, const Parameter *parameter) {
  const int32_t value = api_number(lua, index, parameter->kind == KIND_DIMENSION);
  if (parameter->kind == KIND_DIMENSION && value != scaled_clamp(value))
    api_fail(lua, "%s: dimension too large", parameter->name);
  return value;
}

static int api_internal_set_parameter(Api api) {
  Engine *const engine = script_of(api.lua)->engine;
  const Parameter *const parameter = parameter_argument(api.lua);
  void *const value = address_of(&engine->parameters, parameter);
  if (parameter->kind == KIND_GLUE)
    glue_source_set(&engine->pool, value, spec_arguments(api.lua, 2));
  else
    *(int32_t *)value = number_argument(api.lua, 2, parameter);
  return 0;
}

// A parameter's value as a node. LuaTeX never frees these, so the watcher is not told of them.
static int api_internal_new_glue_spec(Api api) {
  Pool *const pool = pool_of(api.lua);
  const GlueSpec spec = spec_arguments(api.lua, 1);
  const Node node = node_make(pool, NODE_GLUE_SPEC, 0, NO_NODE);
  glue_set_amount(pool, node, spec);
  return api_push_node(api, node);
}

static int32_t *count_register(lua_State *lua) {
  return &script_of(lua)->engine->counts[api_below(lua, 1, COUNT_REGISTERS, "a count register")];
}

static int api_internal_get_count(Api api) {
  return api_return_integer(api, *count_register(api.lua));
}

static int api_internal_set_count(Api api) {
  *count_register(api.lua) = api_integer(api.lua, 2);
  return 0;
}

// The temp node before the lines that are being gathered, or none.
static Node lines_head(const Engine *engine) {
  return engine->held.count ? engine->held.items[engine->held.count - 1] : NO_NODE;
}

// 1 in a paragraph or box, and 0 on the main vertical list.
static uint32_t nest_depth(const Engine *engine) {
  return engine->horizontal && !lines_head(engine);
}

static int api_internal_nest_depth(Api api) {
  return api_return_integer(api, nest_depth(script_of(api.lua)->engine));
}

// (level): the temp node before its list; none for 1 outside a paragraph or box.
static Node level_argument(lua_State *lua) {
  const Engine *const engine = script_of(lua)->engine;
  return api_integer(lua, 1) ? engine->horizontal : engine->contributions.head;
}

static int api_internal_nest_head(Api api) {
  return api_push_node(api, level_argument(api.lua));
}

static int api_internal_nest_tail(Api api) {
  const Engine *const engine = script_of(api.lua)->engine;
  const Node lines = api_integer(api.lua, 1) ? NO_NODE : lines_head(engine);
  const bool has_lines = lines && node_next(&engine->pool, api_follow(api.lua, lines));
  return api_push_node(
      api,
      api_find_tail(api.lua, api_follow(api.lua, has_lines ? lines : level_argument(api.lua))));
}

static int api_internal_nest_mode(Api api) {
  enum { VERTICAL = 1, HORIZONTAL = 134 };
  const Node head = api_follow(api.lua, level_argument(api.lua));
  if (!api_integer(api.lua, 1)) return api_return_integer(api, VERTICAL);
  const bool is_box = head && node_subtype(pool_of(api.lua), head) == TEMP_OF_BOX;
  return api_return_integer(api, is_box ? -HORIZONTAL : HORIZONTAL);
}

// (whether it is the page's): the temp node before the page, or before the contributions.
static Node vertical_head_argument(lua_State *lua) {
  const Engine *const engine = script_of(lua)->engine;
  return api_follow(lua, lua_toboolean(lua, 1) ? page_builder_head(engine->page_builder)
                                               : engine->contributions.head);
}

static int api_internal_vertical_head(Api api) {
  return api_push_node(api, vertical_head_argument(api.lua));
}

// As in LuaTeX, the first node loses its back link.
static int api_internal_vertical_list(Api api) {
  const Node first =
      api_follow(api.lua, node_next(pool_of(api.lua), vertical_head_argument(api.lua)));
  if (first) api_set_prev(api.lua, first, NO_NODE);
  return api_push_node(api, first);
}

// The last node of the current list, as LuaTeX has it. It still holds a list that is being
// filtered: then the result is none for lines, and *is_paragraph_end for a paragraph.
static Node last_node(lua_State *lua, bool *is_paragraph_end) {
  const Engine *const engine = script_of(lua)->engine;
  const Pool *const pool = &engine->pool;
  const Node lines = api_follow(lua, lines_head(engine));
  if (lines && node_next(pool, lines)) return api_find_tail(lua, lines);
  if (lines && engine->contributions.prev_graf) return NO_NODE;
  const Node head =
      api_follow(lua, nest_depth(engine) ? engine->horizontal : engine->contributions.head);
  if (node_next(pool, head)) return api_find_tail(lua, head);
  if (!nest_depth(engine))
    return api_find_tail(lua, api_follow(lua, page_builder_head(engine->page_builder)));
  if (node_subtype(pool, head) == TEMP_OF_BOX)
    api_fail(lua, "the last node of a box that is empty or being filtered is not supported by "
                  "tsbench");
  *is_paragraph_end = true;
  return NO_NODE;
}

// (name): its value; for glue, five.
static int api_internal_last_value(Api api) {
  static const char *const names[] = {"lastpenalty", "lastkern", "lastskip", NULL};
  static const NodeType types[] = {NODE_PENALTY, NODE_KERN, NODE_GLUE};
  const NodeType wanted = types[luaL_checkoption(api.lua, 1, NULL, names)];
  Engine *const engine = script_of(api.lua)->engine;
  Pool *const pool = &engine->pool;
  bool is_paragraph_end = false;
  const Node last = last_node(api.lua, &is_paragraph_end);
  const bool is_wanted = last && node_type(pool, last) == wanted;
  if (wanted == NODE_GLUE)
    return push_spec(api.lua, is_wanted          ? glue_amount(pool, last)
                              : is_paragraph_end ? engine->parameters.parfillskip.spec
                                                 : (GlueSpec){0});
  if (!is_wanted) return api_return_integer(api, 0);
  return api_return_integer(api, wanted == NODE_KERN ? kern_width(pool, last)
                                                     : penalty_value(pool, last));
}

static int api_tex_getpagestate(Api api) {
  return api_return_integer(api, page_builder_has_box(script_of(api.lua)->engine->page_builder));
}

static int api_tex_resetparagraph(Api api) {
  Parameters *const parameters = &script_of(api.lua)->engine->parameters;
  parameters->looseness = parameters->hangindent = 0;
  parameters->hangafter = 1;
  return 0;
}

// (name, value to set or nothing): one of the numbers that the vertical list and the page keep.
static int api_internal_list_number(Api api) {
  static const char *const names[] = {"prevdepth",        "prevgraf",       "pagegoal",
                                      "pagedepth",        "pagetotal",      "pageshrink",
                                      "pagestretch",      "pagefilstretch", "pagefillstretch",
                                      "pagefilllstretch", "pages",          NULL};
  Engine *const engine = script_of(api.lua)->engine;
  PageBuilder *const page = engine->page_builder;
  const size_t which = (size_t)luaL_checkoption(api.lua, 1, NULL, names);
  int32_t *const of_list[] = {&engine->contributions.prev_depth, &engine->contributions.prev_graf};
  const bool sets = !lua_isnoneornil(api.lua, 2);
  if (which < COUNT_OF(of_list)) {
    if (sets) *of_list[which] = scaled_clamp(api_dimension(api.lua, 2));
    return api_return_integer(api, *of_list[which]);
  }
  const PageDimension dimension = (PageDimension)(which - COUNT_OF(of_list));
  if (dimension == PAGE_DIMENSIONS) return api_return_integer(api, page_builder_pages_done(page));
  if (sets) page_builder_set_dimension(page, dimension, api_dimension(api.lua, 2));
  return api_return_integer(api, page_builder_dimension(page, dimension));
}

// Reads {{indent, width}, ...}, or nil, from the top of the stack, and puts in its place a userdata
// that must outlive the use of `parameters`.
static void read_shape(lua_State *lua, Parameters *parameters) {
  enum { MOST_LINES = 1000000 };
  const int table = lua_gettop(lua);
  const lua_Unsigned count = lua_istable(lua, table) ? lua_rawlen(lua, table) : 0;
  if (count > MOST_LINES) api_fail(lua, "a parshape may have at most %d lines", MOST_LINES);
  LineShape *const shape = count ? lua_newuserdatauv(lua, count * sizeof *shape, 0) : NULL;
  for (lua_Unsigned line = 0; line < count; line++) {
    if (lua_rawgeti(lua, table, (lua_Integer)line + 1) != LUA_TTABLE)
      api_fail(lua, "each line of a parshape is a table of an indent and a width");
    lua_rawgeti(lua, -1, 1);
    lua_rawgeti(lua, -2, 2);
    shape[line] =
        (LineShape){scaled_clamp(api_dimension(lua, -2)), scaled_clamp(api_dimension(lua, -1))};
    lua_pop(lua, 3);
  }
  if (count) lua_remove(lua, table);
  parameters->shape = shape;
  parameters->shape_lines = (int32_t)count;
}

// LuaTeX's tex.linebreak takes these from its table, and all others from TeX.
static bool can_be_overridden(const Parameter *parameter) {
#define IS(name) parameter->offset == offsetof(Parameters, name)
  return IS(pretolerance) || IS(tolerance) || IS(looseness) || IS(adjdemerits) || IS(linepenalty) ||
         IS(doublehyphendemerits) || IS(finalhyphendemerits) || IS(hangafter) ||
         IS(interlinepenalty) || IS(clubpenalty) || IS(widowpenalty) || IS(brokenpenalty) ||
         IS(emergencystretch) || IS(hangindent) || IS(hsize) || IS(leftskip) || IS(rightskip);
}

// Overrides parameters with the fields of the table at index 2. Glue is given as a node.
static void read_overrides(Api api, Parameters *parameters) {
  lua_State *const lua = api.lua;
  for (const Parameter *row = parameter_table; row < parameter_table + COUNT_OF(parameter_table);
       row++) {
    void *const value = address_of(parameters, row);
    if (row->kind == KIND_GLUE) ((GlueSource *)value)->shared = NO_NODE;
    if (!can_be_overridden(row)) continue;
    const int type = lua_getfield(lua, 2, row->name);
    if (row->kind == KIND_GLUE) {
      GlueSource *const source = value;
      const Node glue = is_userdata_node(lua, -1) ? api_node(api, -1) : NO_NODE;
      if (glue && api_field(lua, glue, FIELD_stretch))
        source->spec = glue_amount(pool_of(lua), glue);
    } else if (type == LUA_TNUMBER) {
      *(int32_t *)value = number_argument(lua, -1, row);
    }
    lua_pop(lua, 1);
  }
}

// (list, parameters, parshape)
static int api_internal_linebreak(Api api) {
  lua_State *const lua = api.lua;
  Script *const script = script_of(lua);
  Engine *const engine = script->engine;
  Parameters parameters = engine->parameters;
  luaL_checktype(lua, 2, LUA_TTABLE);
  lua_settop(lua, 3);
  read_shape(lua, &parameters);
  read_overrides(api, &parameters);
  script->running = lua;
  const Node list = api_list_node(api, 1);
  if (list != script->fresh_copy || script->edits != script->edits_at_copy) {
    doomed_free_all(lua);
    soundness_start(script);
    soundness_check(script, list, NO_NODE, CHECK_AND_RELINK);
    soundness_check_discs(script, list);
  }
  script->edits++;
  BrokenParagraph broken = {.prev_depth = engine->contributions.prev_depth};
  engine->passes->break_lines(engine, list, &parameters, &broken);
  for (size_t index = 0; index < COUNT_OF(parameter_table); index++)
    if (parameter_table[index].kind == KIND_GLUE)
      glue_source_set(&engine->pool, address_of(&parameters, &parameter_table[index]),
                      (GlueSpec){0});
  api_push_node(api, broken.lines);
  lua_createtable(lua, 0, 4);
  set_integer_field(lua, "demerits", broken.demerits);
  set_integer_field(lua, "looseness", broken.looseness);
  set_integer_field(lua, "prevdepth", broken.prev_depth);
  set_integer_field(lua, "prevgraf", broken.line_count);
  return 2;
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(internal, describe_parameter) IN(internal, get_parameter) IN(internal, set_parameter)         \
  IN(internal, new_glue_spec) IN(internal, get_count) IN(internal, set_count)                      \
  IN(internal, nest_depth) IN(internal, nest_head) IN(internal, nest_tail) IN(internal, nest_mode) \
  IN(internal, vertical_head) IN(internal, vertical_list) IN(internal, last_value)                 \
  IN(internal, list_number) IN(internal, linebreak) IN(tex, getpagestate) IN(tex, resetparagraph)
// clang-format on
DEFINE_LIBRARY(tex, FUNCTIONS)
