-- Short lists, such as a discretionary's, and pairs of nodes in them.
local part = ...
local nodes = part("nodes")

local getnext, is_glyph, setlink = nodes.getnext, nodes.is_glyph, nodes.setlink

local lists = {}

-- Either list may be empty.
function lists.join(first, second)
  if first and second then setlink(nodes.tail(first), second) end
  return first or second
end

function lists.isolate(n)
  nodes.setnext(n, nil)
  nodes.setprev(n, nil)
  return n
end

-- Takes out the node after `before`, and returns it with no links.
function lists.take_after(before)
  local taken = getnext(before)
  setlink(before, getnext(taken))
  return lists.isolate(taken)
end

-- Returns a function that looks two nodes up in one of the fonts' pair tables. Either node may be
-- missing or no glyph.
function lists.pair_reader(pairs_by_font)
  return function(left, right)
    if not left or not right then return nil end
    local first, first_font = is_glyph(left)
    local second, second_font = is_glyph(right)
    return first and second and first_font == second_font
      and pairs_by_font[first_font][first][second] or nil
  end
end

return lists
