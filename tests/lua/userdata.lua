-- Userdata nodes are objects, as in LuaTeX, where this runs too.
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local one, other = head.next, head.next
  assert(one == other and one ~= head and not rawequal(one, other))
  assert(({ [one] = true })[other] == nil)
  assert(one ~= io.stdout and not node.is_node(io.stdout))
  collectgarbage("stop")
  local before = collectgarbage("count")
  for _ = 1, 1024 do local _ = head.next end
  assert(collectgarbage("count") - before == 44, "each fetch makes 44 bytes of garbage")
  collectgarbage("restart")
  return true
end, "userdata")
