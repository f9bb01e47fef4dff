-- What the C side of `dispatch` calls. Each returns the sum of the characters that it was given.
local getchar, getnext = node.direct.getchar, node.direct.getnext
local read = require("tsbench-bulk").read
local characters = {}

return {
  of_node = function(glyph) return getchar(glyph) end,

  of_list = function(glyph)
    local sum = 0
    while glyph do
      sum = sum + getchar(glyph)
      glyph = getnext(glyph)
    end
    return sum
  end,

  in_bulk = function(head)
    local values, count = read(head, "char", characters)
    local sum = 0
    for index = 1, count do sum = sum + values[index] end
    return sum
  end,
}
