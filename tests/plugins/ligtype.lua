-- Suppresses ligatures across the parts of German words, and marks the places.
table.swapped = table.swapped or function(t) -- from lualibs
  local swapped = {}
  for key, value in pairs(t) do swapped[value] = key end
  return swapped
end
require("ligtype")
ligtype_parse_macro("ff", "f|f", true)
ligtype_make_marks()
ligtype_on()
luatexbase.add_to_callback("ligaturing", node.ligaturing, "built-in")
