-- expect: not-in-luatex
-- LuaTeX 1.15: a syntax error, as its Lua is 5.3
local GLYPH <const> = node.id("glyph") -- here
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  return node.count(GLYPH, head) >= 0
end, "count")
