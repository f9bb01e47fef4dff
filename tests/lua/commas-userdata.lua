-- commas-direct.lua with userdata nodes.
local GLYPH = node.id("glyph")
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for n in node.traverse(head) do
    if n.id == GLYPH then
      local after = n.next
      if n.char == 0x2C and after and after.id ~= GLYPH then
        local kern = node.new("kern")
        kern.kern = 6000
        node.insert_before(head, n, kern)
      end
    end
  end
  return head
end, "commas")
