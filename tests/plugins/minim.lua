-- minim takes over most callbacks. Through it, this marks each line as it is appended.
require("minim-callbacks").register("contribute_filter", function(reason)
  if reason == "box" then node.insert_after(tex.nest.top.tail.head, nil, node.new("penalty")) end
end)
