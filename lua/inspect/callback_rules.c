#include "lua/inspect/callback_rules.h"

#include "lua/inspect/wording.h"

#include <string.h>

const CallbackRule callback_rules[CALLBACK_RULE_COUNT] = {
    {"hyphenate", 1, RETURNS_NOTHING, DISCS_BREAKABLE, false, false},
    {"ligaturing", 1, RETURNS_NOTHING, DISCS_BREAKABLE, false, false},
    {"kerning", 1, RETURNS_NOTHING, DISCS_BREAKABLE, false, true},
    {"pre_linebreak_filter", 1, RETURNS_LIST, DISCS_BREAKABLE, false, true},
    {"linebreak_filter", 1, RETURNS_LINES, DISCS_BREAKABLE, true, false},
    {"hpack_quality", 3, RETURNS_EXTRA, DISCS_NO_SPACE, false, false},
    {"append_to_vlist_filter", 1, RETURNS_BOX, DISCS_NO_SPACE, true, false},
    {"post_linebreak_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"new_graf", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"insert_local_par", 0, RETURNS_NOTHING, DISCS_NO_SPACE, false, false},
    {"contribute_filter", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"buildpage_filter", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"pre_output_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"hpack_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, false, false},
    {"vpack_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"stop_run", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"wrapup_run", 0, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},

    {"vpack_quality", 3, RETURNS_NOTHING, DISCS_NO_SPACE, true, false},
    {"mlist_to_hlist", 1, RETURNS_BOX, DISCS_NO_SPACE, false, false},
    // LaTeX's and luaotfload's
    {"pre_mlist_to_hlist_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, false, false},
    {"post_mlist_to_hlist_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, false, false},
    {"pre_shipout_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, true, false},
    {"pre_shaping_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, false, false},
    {"post_shaping_filter", 1, RETURNS_LIST, DISCS_NO_SPACE, false, false},
};

const CallbackRule *luatex_callback_rule(const char *name) {
  for (size_t index = 0; index < CALLBACK_RULE_COUNT; index++)
    if (!strcmp(name, callback_rules[index].name)) return &callback_rules[index];
  return NULL;
}

bool fits_in_disc(NodeType type, DiscRule rule) {
  if (rule == DISCS_NO_SPACE) return type != NODE_GLUE && type != NODE_PENALTY;
  return rule == DISCS_ANY || type == NODE_GLYPH || type == NODE_KERN || type <= NODE_RULE;
}

BadReturn bad_return_of(const CallbackRule *rule, lua_State *lua, int index, bool is_direct_node) {
  static const char *const values[] = {
      [LUA_TBOOLEAN] = "a boolean",   [LUA_TLIGHTUSERDATA] = "a userdata",
      [LUA_TNUMBER] = "a number",     [LUA_TSTRING] = "a string",
      [LUA_TTABLE] = "a table",       [LUA_TFUNCTION] = "a function",
      [LUA_TUSERDATA] = "a userdata", [LUA_TTHREAD] = "a thread"};
  const int type = lua_type(lua, index) == LUA_TNONE ? LUA_TNIL : lua_type(lua, index);
  const BadReturn accepted = {0};
  if (type == LUA_TNUMBER && is_direct_node)
    return (BadReturn){"a direct node", "which LuaTeX takes for a plain number"};
  if (rule->returns == RETURNS_LINES && type != LUA_TUSERDATA) return accepted;
  if (rule->returns == RETURNS_LIST && type == LUA_TBOOLEAN)
    return lua_toboolean(lua, index) || rule->discs != DISCS_BREAKABLE
               ? accepted
               : (BadReturn){"false", "which frees the paragraph before it is broken"};
  if (type != LUA_TNIL) return (BadReturn){values[type], NOT_A_LIST};
  if (rule->returns == RETURNS_EXTRA) return accepted;
  return (BadReturn){"nothing", rule->returns == RETURNS_BOX && rule->is_vertical
                                    ? "which loses the box"
                                    : "which loses the list"};
}
