-- Sets fields that few plugins do, and that change the lines.
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  head.dir = "TRT"
  local count = 0
  for glue in node.traverse_id(node.id("glue"), head) do
    count = count + 1
    if count % 4 == 1 and glue.next then
      for subtype = 0, 1 do
        local math = node.new("math", subtype)
        math.surround, math.width = 200000, count % 3 == 0 and 50000 or 0
        node.insert_before(head, glue, math)
      end
    elseif not glue.next then
      glue.leader = node.new("rule") -- unseen, as the glue's subtype is not that of leaders
      glue.leader.height = 2000000
    end
  end
  return true
end, "rare fields")
