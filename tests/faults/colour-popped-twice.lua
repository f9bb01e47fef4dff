-- expect: unbalanced
-- LuaTeX 1.15: warns of an empty colour stack
local function c(cmd, data)
  local n = node.new("whatsit", "pdf_colorstack")
  n.stack, n.command = 0, cmd
  if data then n.data = data end
  return n
end
luatexbase.add_to_callback("post_linebreak_filter", function(head)
  for line in node.traverse_id(node.id("hlist"), head) do
    line.head = node.insert_before(line.head, line.head, c(1, "0 0 1 rg"))
    node.insert_after(line.head, node.tail(line.head), c(2))
    node.insert_after(line.head, node.tail(line.head), c(2)) -- here
  end
  return head
end, "blue")
