-- Properties follow copies as the mode says, and end with their nodes.
local direct = node.direct
local original = node.new("kern")
node.setproperty(original, { colour = "red" })
local by_userdata = node.get_properties_table()
assert(by_userdata[original] == direct.get_properties_table()[direct.todirect(original)])
assert(node.getproperty(node.copy(original)) == nil)
node.set_properties_mode(true, false)
assert(node.getproperty(node.copy(original)) == node.getproperty(original))
node.set_properties_mode(true, true)
local inherited = node.getproperty(node.copy(node.hpack(original)).head)
assert(inherited ~= node.getproperty(original) and inherited.colour == "red")

luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for _ = 1, 100 do
    local made = node.new("penalty")
    assert(node.getproperty(made) == nil)
    node.setproperty(made, true)
    node.free(made)
  end
  return head
end, "properties")
