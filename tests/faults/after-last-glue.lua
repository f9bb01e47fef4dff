-- expect: bad-paragraph
-- LuaTeX 1.15: fatal: invalid list tail
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local mark = node.new("glyph")
  mark.font, mark.char = font.current(), 42
  node.insert_after(head, node.tail(head), mark) -- here
  return head
end, "end-mark")
