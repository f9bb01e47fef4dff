luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local copy = node.copy_list(head)
  node.set_attribute(copy, 1, node.length(copy))
  return head
end, "leak")
