// Functions for glyphs. A glyph whose subtype is 256 or more is protected: it has been shaped.
#include "lua/api/fields.h"

enum { PROTECTED = 256 };

ALWAYS_INLINE int api_getchar(Api api) {
  const Node glyph = take_node_of_type(api, 1, NODE_GLYPH);
  return glyph ? api_return_integer(api, glyph_character(pool_of(api.lua), glyph))
               : api_return_nil(api);
}

ALWAYS_INLINE int api_getfont(Api api) {
  const Node glyph = take_node_of_type(api, 1, NODE_GLYPH);
  return glyph ? api_return_integer(api, glyph_font(pool_of(api.lua), glyph)) : api_return_nil(api);
}

static int api_setchar(Api api) {
  const Node glyph = take_node_of_type(api, 1, NODE_GLYPH);
  if (glyph && lua_type(api.lua, 2) == LUA_TNUMBER) field_assign(api, glyph, FIELD_char, 2);
  return 0;
}

static int api_setfont(Api api) {
  const Node glyph = take_node_of_type(api, 1, NODE_GLYPH);
  if (glyph) field_assign(api, glyph, FIELD_font, 2);
  if (glyph && lua_type(api.lua, 3) == LUA_TNUMBER) field_assign(api, glyph, FIELD_char, 3);
  return 0;
}

// LuaTeX reads nil as its node 0, which is a glue_spec.
ALWAYS_INLINE int push_type(Api api, Node node) {
  return api_return_integer(api, node ? node_type(pool_of(api.lua), node) : NODE_GLUE_SPEC);
}

ALWAYS_INLINE int api_is_char(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = take_node(api, 1, NODE_ONLY);
  if (!node || !node_is_glyph(pool, node)) {
    lua_pushnil(api.lua);
    return 1 + push_type(api, node);
  }
  if (glyph_subtype(pool, node) >= PROTECTED) return api_return_boolean(api, false);
  const GlyphCode code = glyph_code(pool, node);
  const bool has_font = lua_type(api.lua, 2) == LUA_TNUMBER;
  const lua_Integer font = has_font ? lua_tointeger(api.lua, 2) : 0;
  if (has_font && (!font || font != code_font(code))) return api_return_boolean(api, false);
  return api_return_integer(api, code_character(code));
}

ALWAYS_INLINE int api_is_glyph(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node node = take_node(api, 1, NODE_ONLY);
  if (!node || !node_is_glyph(pool, node)) {
    lua_pushboolean(api.lua, false);
    return 1 + push_type(api, node);
  }
  const GlyphCode code = glyph_code(pool, node);
  lua_pushinteger(api.lua, code_character(code));
  lua_pushinteger(api.lua, code_font(code));
  return 2;
}

ALWAYS_INLINE void protect_one(Pool *pool, Node glyph, bool protects) {
  const uint32_t subtype = glyph_subtype(pool, glyph);
  if (protects && subtype <= PROTECTED)
    glyph_set_subtype(pool, glyph,
                      (uint16_t)(subtype == GLYPH_CHARACTER ? PROTECTED : PROTECTED + subtype));
  else if (!protects && subtype > PROTECTED)
    glyph_set_subtype(pool, glyph, (uint16_t)(subtype - PROTECTED));
}

// A disc stands for the glyphs in it.
ALWAYS_INLINE void protect(lua_State *lua, Node node, bool protects) {
  Pool *const pool = pool_of(lua);
  if (!node) return;
  if (node_is_glyph(pool, node)) protect_one(pool, node, protects);
  if (node_type(pool, node) != NODE_DISC) return;
  for (DiscPart part = 0; part < DISC_PARTS; part++)
    API_WALK(lua, inner, api_follow(lua, disc_list(pool, node, part)), NO_NODE) {
      if (node_is_glyph(pool, inner)) protect_one(pool, inner, protects);
    }
}

static int protect_range(Api api, bool protects) {
  const Node last = take_node(api, 2, NODE_IF_GIVEN);
  API_WALK(api.lua, node, take_list_node(api, 1, NODE_ONLY), NO_NODE) {
    protect(api.lua, node, protects);
    if (node == last) break;
  }
  return 0;
}

static int api_protect_glyph(Api api) {
  protect(api.lua, take_node(api, 1, NODE_ONLY), true);
  return 0;
}

static int api_unprotect_glyph(Api api) {
  protect(api.lua, take_node(api, 1, NODE_ONLY), false);
  return 0;
}

static int api_protect_glyphs(Api api) {
  return protect_range(api, true);
}

static int api_unprotect_glyphs(Api api) {
  return protect_range(api, false);
}

static int api_has_glyph(Api api) {
  API_WALK(api.lua, node, take_list_node(api, 1, NODE_ONLY), NO_NODE) {
    const NodeType type = node_type(pool_of(api.lua), node);
    if (type == NODE_GLYPH || type == NODE_DISC) return api_push_node(api, node);
  }
  return api_return_nil(api);
}

// The first glyph that is still a plain character.
static int api_first_glyph(Api api) {
  const Pool *const pool = pool_of(api.lua);
  const Node last = take_node(api, 2, NODE_IF_GIVEN);
  const Node first = take_list_node(api, 1, NODE_IF_GIVEN);
  Node found = NO_NODE;
  API_WALK(api.lua, node, first, NO_NODE) {
    const uint32_t kinds = GLYPH_CHARACTER | GLYPH_LIGATURE | GLYPH_GHOST;
    if (node_is_glyph(pool, node) && (glyph_subtype(pool, node) & kinds) == GLYPH_CHARACTER)
      found = node;
    if (found || node == last) break;
  }
  first ? push_node_or_zero(api, found) : api_return_nil(api);
  return api.direct ? 1 : 1 + api_return_boolean(api, found);
}

static int api_uses_font(Api api) {
  lua_State *const lua = api.lua;
  const Pool *const pool = pool_of(lua);
  const Node node = take_node(api, 1, NODE_ONLY);
  if (!node) return api_return_boolean(api, false);
  const uint32_t font = (uint32_t)take_integer(lua, 2);
  bool uses = node_is_glyph(pool, node) && glyph_font(pool, node) == font;
  for (DiscPart part = 0; node_type(pool, node) == NODE_DISC && part < DISC_PARTS; part++)
    API_WALK(lua, inner, api_follow(lua, disc_list(pool, node, part)), NO_NODE) {
      uses = uses || (node_is_glyph(pool, inner) && glyph_font(pool, inner) == font);
    }
  return api_return_boolean(api, uses);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  BOTH(getchar) BOTH(getfont) DIRECT(setchar) DIRECT(setfont) BOTH(is_char) BOTH(is_glyph)         \
  BOTH(protect_glyph) BOTH(unprotect_glyph) BOTH(protect_glyphs) BOTH(unprotect_glyphs)            \
  BOTH(has_glyph) BOTH(first_glyph) BOTH(uses_font)
// clang-format on
DEFINE_LIBRARY(node_glyphs, FUNCTIONS)
