-- expect: leak
-- LuaTeX 1.15: silent
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local first = head.next.next
  local second = first.next
  node.remove(head, first) -- here
  node.remove(head, second) -- here
  return head
end, "drop-two")
