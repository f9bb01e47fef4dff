-- Puts a value of each kind in a whatsit. $DIFFER names one that is to differ in tsbench.
local differs = tsbench and os.getenv("DIFFER")

luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local kern, cycle = node.new("kern"), { 1.0, key = { differs == "table" and "a" or "b" } }
  kern.kern, kern.next, cycle.again = differs == "nodes" and 1 or 2, node.new("penalty"), cycle
  for _, held in ipairs({ { "n", kern }, { "l", cycle }, { "l", differs ~= "boolean" },
    { "l", print }, { "s", "two\nlines" }, { "d", 7 } }) do
    local holder = node.new("whatsit", "user_defined")
    holder.type = held[1]:byte()
    holder.value = held[2]
    node.insert_after(head, head, holder)
  end
  return head
end, "holders")
