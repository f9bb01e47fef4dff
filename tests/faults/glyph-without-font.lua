-- expect: bad-field
-- LuaTeX 1.15: warns of a missing character
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local first = node.has_glyph(head)
  local g = node.new("glyph"); g.char = 42 -- here
  node.insert_after(head, first, g)
  return head
end, "star")
