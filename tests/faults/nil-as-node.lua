-- expect: lua-error
-- LuaTeX 1.15: fatal: a node was expected
luatexbase.add_to_callback("post_linebreak_filter", function(head)
  for line in node.traverse_id(node.id("hlist"), head) do
    if node.has_attribute(line.next, 1) then line.shift = 1 end -- here
  end
  return head
end, "peek")
