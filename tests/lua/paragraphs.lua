-- Leaves a trace on the page of each callback around a paragraph, for `verify` to compare.
local add = luatexbase.add_to_callback
local count = 0

local function kern(width)
  local made = node.new("kern")
  made.kern = width
  return made
end

local skip = node.new("glue_spec")
skip.width = 65536
tex.leftskip = skip
tex.setattribute("global", 2, 5)

add("new_graf", function(mode, indented)
  count = count + mode
  return indented and count % 3 ~= 0
end, "indents")
add("insert_local_par", function(start, reason) node.set_attribute(start, 3, #reason) end,
  "starts")
add("contribute_filter", function(reason)
  if reason == "box" then node.write(kern(tex.nest.top.tail.height // 10)) end
end, "lines")
add("post_linebreak_filter", function()
  node.write(kern(#tostring("10" + 1)))
  return true
end, "ends")

add("pre_linebreak_filter", function(head)
  local glyph = node.has_glyph(head)
  local lines, result = tex.linebreak(node.copy_list(head),
    { parshape = { { 5, 4000000 }, { 0, 6000000 }, { 10, 8000000 } } })
  for line in node.traverse_id(node.id("hlist"), lines) do
    node.insert_after(head, glyph, kern(line.shift + line.width // 1000 + result.demerits % 100))
  end
  node.flush_list(lines)

  local function direct(before, direction)
    local made = node.new("dir")
    made.dir = direction
    node.insert_before(head, before, made)
  end
  direct(glyph, "+TRT")
  direct(glyph, "+TLT")
  if count % 2 == 0 then direct(node.tail(head).prev, "-TLT") end
  return true
end, "shapes and directions")
