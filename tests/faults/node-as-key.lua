-- expect: node-as-key
-- LuaTeX 1.15: a Lua error: each fetch of a node is a new userdata
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local widths = {}
  for glyph in node.traverse_glyph(head) do widths[glyph] = glyph.width end
  for glyph in node.traverse_glyph(head) do glyph.xoffset = widths[glyph] // 10 end -- here
  return head
end, "nudge")
