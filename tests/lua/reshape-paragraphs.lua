-- Breaks each paragraph under other parameters, and puts the result's demerits in a kern, so that
-- the lines show what \looseness, \hangindent, ragged glue and forced breaks do.
local function glue(width, stretch, order)
  local spec = node.new("glue_spec")
  spec.width, spec.stretch, spec.stretch_order = width, stretch, order
  return spec
end

local SETTINGS = {
  { looseness = 1 },
  { looseness = -1, tolerance = 3000 },
  { looseness = 2, emergencystretch = 0 },
  { hangindent = tex.sp("25pt"), hangafter = 2 },
  { hangindent = tex.sp("-30pt"), hangafter = -3, pretolerance = -1 },
  { rightskip = glue(0, tex.sp("20pt"), 0), leftskip = glue(tex.sp("5pt"), 0, 0) },
  { rightskip = glue(0, 65536, 2) },
  { tolerance = 10000, adjdemerits = 0 },
  { tolerance = 20, pretolerance = 10, emergencystretch = 0 },
  { linepenalty = 400, adjdemerits = -300, doublehyphendemerits = 0 },
  {},
}

local count = 0
luatexbase.add_to_callback("linebreak_filter", function(head)
  count = count + 1
  local spaces = 0
  for space in node.traverse_id(node.id("glue"), head) do
    spaces = spaces + 1
    if count % 3 == 0 and spaces % 17 == 0 and space.next then
      local penalty = node.new("penalty")
      penalty.penalty = spaces % 2 == 0 and -10000 or -300
      head = node.insert_before(head, space, penalty)
    end
  end
  local lines, result = tex.linebreak(head, SETTINGS[count % #SETTINGS + 1])
  local kern = node.new("kern", 1)
  kern.kern = result.demerits % 1000000
  local last = node.tail(lines)
  node.insert_after(last.head, node.tail(last.head), kern)
  return lines
end, "reshape")
