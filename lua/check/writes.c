// Remembers which line last set each aspect of a node, so that a refusal can name it.
#include "lua/api/fields.h"
#include "lua/check/checker.h"

static const struct {
  FieldName field;
  Aspect aspect;
  const char *setters; // of node.direct, which take the value as their second argument
} aspects[] = {
    {FIELD_subtype, ASPECT_SUBTYPE, " setsubtype "},
    {FIELD_font, ASPECT_FONT, " setfont "},
    {FIELD_char, ASPECT_CHARACTER, " setchar "},
    {FIELD_shrink_order, ASPECT_SHRINK, " setglue "},
    {FIELD_width, ASPECT_SIZE, " setwidth setheight setdepth setwhd setshift "},
    {FIELD_height, ASPECT_SIZE, ""},
    {FIELD_depth, ASPECT_SIZE, ""},
    {FIELD_shift, ASPECT_SIZE, ""},
    {FIELD_data, ASPECT_SETTING, " setdata "},
    {FIELD_mode, ASPECT_SETTING, ""},
    {FIELD_stack, ASPECT_SETTING, ""},
    {FIELD_class, ASPECT_SETTING, ""},
    {FIELD_type, ASPECT_SETTING, ""},
    {FIELD_dir, ASPECT_DIRECTION, " setdir setdirection "},
    {FIELD_direction, ASPECT_DIRECTION, ""},
};

Aspect aspect_of_setter(const char *name) {
  for (size_t index = 0; index < COUNT_OF(aspects); index++)
    if (is_among(name, aspects[index].setters)) return aspects[index].aspect;
  return ASPECT_COUNT;
}

// LuaTeX reads only a matrix's data.
static bool is_setting(const Pool *pool, Node node, FieldName field) {
  return field != FIELD_data || node_is(pool, node, NODE_WHATSIT, WHATSIT_PDF_SET_MATRIX);
}

void writes_touch(Checker *checker, Node node, Aspect aspect) {
  // A node is linked again whenever another is put before it, so one of Lua's keeps its first
  // place.
  const Trace *const known = trace_of(checker, node);
  if (aspect == ASPECT_PLACE && known->made && known->touches[ASPECT_PLACE].site) return;
  const Site site = checker_site(checker);
  const Moment moment = checker_moment(checker);
  Trace *const trace = trace_edit(checker, node);
  trace->touches[aspect] = (Touch){site, moment.filter};
  trace->touched_in = moment.paragraph;
}

static bool is_font(const Checker *checker, lua_Integer id) {
  return id >= 0 && id < FONT_LIMIT && checker->script->engine->fonts->fonts[id]->id == id;
}

// What is wrong as soon as it is written.
static Refusal judge_write(const Checker *checker, Node node, Aspect aspect, FieldName field,
                           lua_Integer value) {
  const Pool *const pool = checker->pool;
  if (node_is_glyph(pool, node)) {
    if (aspect == ASPECT_FONT && !is_font(checker, value)) return REFUSED_UNKNOWN_FONT;
    return aspect == ASPECT_SUBTYPE &&
                   frame_is_for(checker_frame(checker), " hyphenate ligaturing ")
               ? refusal_of_glyph_subtype((uint32_t)value)
               : ACCEPTED;
  }
  if (node_type(pool, node) != NODE_WHATSIT) return ACCEPTED;
  if (aspect == ASPECT_SUBTYPE)
    return refusal_of_whatsit_change(node_subtype(pool, node), (uint32_t)value);
  const bool has_value =
      whatsit_list(pool, node) || whatsit_text(pool, node) || whatsit_user_number(pool, node);
  return field == FIELD_type && has_value
             ? refusal_of_user_type_change(whatsit_user_type(pool, node), (int32_t)value)
             : ACCEPTED;
}

// The new value is at `index`.
static void note_write(Checker *checker, lua_State *lua, Aspect aspect, FieldName field,
                       int index) {
  const Pool *const pool = checker->pool;
  const Node node = any_node_at(lua, 1);
  if (!node || (aspect == ASPECT_SETTING && !is_setting(pool, node, field))) return;
  writes_touch(checker, node, aspect);
  checker_refuse(checker, judge_write(checker, node, aspect, field, lua_tointeger(lua, index)),
                 node);
}

void writes_on_setter(Checker *checker, lua_State *lua, Aspect aspect) {
  note_write(checker, lua, aspect, FIELD_data, 2);
}

void writes_on_setfield(Checker *checker, lua_State *lua) {
  const FieldName field = lua_type(lua, 2) == LUA_TSTRING ? api_field_name(lua, 2) : FIELD_UNKNOWN;
  for (size_t index = 0; index < COUNT_OF(aspects); index++)
    if (aspects[index].field == field) note_write(checker, lua, aspects[index].aspect, field, 3);
}

static Touch find_blame(const Trace *trace, Aspect aspect) {
  const Touch birth = trace->touches[ASPECT_BIRTH], place = trace->touches[ASPECT_PLACE];
  Touch touch = trace->touches[aspect];
  if (aspect == ASPECT_CHARACTER && !touch.site) touch = trace->touches[ASPECT_FONT];
  return touch.site ? touch : birth.site ? birth : place;
}

void checker_refuse_at(Checker *checker, Refusal refusal, Node node, Touch touch) {
  Moment moment = checker_moment(checker);
  if (touch.filter) moment.filter = touch.filter;
  const uint32_t paragraph = trace_of(checker, node)->touched_in;
  if (paragraph) moment.paragraph = paragraph;
  const Site site = touch.site ? touch.site : checker_filter_site(checker, moment.filter);
  Finding *const finding =
      refusal_add(&checker->report->findings, refusal, site, node_name(checker, node).text);
  if (finding) checker_describe(checker, finding, node, moment);
}

void checker_refuse(Checker *checker, Refusal refusal, Node node) {
  if (!refusal || !checker_first_refuses(checker, refusal, node)) return;
  checker_refuse_at(checker, refusal, node,
                    find_blame(trace_of(checker, node), refusal_aspect(refusal)));
}

bool checker_first_refuses(Checker *checker, Refusal refusal, Node node) {
  _Static_assert(REFUSAL_COUNT <= 64, "a trace has a bit for each");
  Trace *const trace = trace_edit(checker, node);
  const bool is_first = !(trace->refusals >> refusal & 1);
  trace->refusals |= UINT64_C(1) << refusal;
  return is_first;
}
