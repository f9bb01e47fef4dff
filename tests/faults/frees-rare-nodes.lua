-- expect: use-after-free
-- LuaTeX 1.15: fatal on a paragraph with a formula
local unwanted = {math = true, whatsit = true, dir = true, mark = true}
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for item in node.traverse(head) do
    if unwanted[node.type(item.id)] then node.free(item) end -- here
  end
  return head
end, "tidy")
