-- Turns the second and third words round, and a box of two letters inside them back again.
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local glues = {}
  for glue in node.traverse_id(node.id("glue"), head) do glues[#glues + 1] = glue end
  local opener, closer = node.new("dir"), node.new("dir")
  opener.dir, closer.dir = "+TRT", "-TRT"
  local box = node.hpack(node.copy_list(node.has_glyph(head), glues[1]), 0, "additional", "TLT")
  node.insert_after(head, glues[1], opener)
  node.insert_after(head, glues[2], box)
  node.insert_before(head, glues[3], closer)
  if #glues > 4 then head.dir = "TRT" end
  return true
end, "turned")
