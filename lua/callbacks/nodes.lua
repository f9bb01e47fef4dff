-- The node functions of the chosen API style under node.direct's names, so that each pass is
-- written once. None of them reads a back link.
local _, style = ...

if style ~= "userdata" then
  return setmetatable({ enter = node.direct.todirect, leave = node.direct.tonode },
                      { __index = node.direct })
end

local function same(n) return n end

-- What the userdata API does through fields.
return setmetatable({
  enter = same,
  leave = same,
  getlang = function(n) return n.lang end,
  setchar = function(n, character) n.char = character end,
  setkern = function(n, width) n.kern = width end,
  -- A disc's field would lose the sign.
  setpenalty = function(n, penalty) node.direct.setpenalty(node.direct.todirect(n), penalty) end,
  setnext = function(n, after) n.next = after end,
  setprev = function(n, before) n.prev = before end,
  setlink = function(before, after)
    before.next = after
    if after then after.prev = before end
  end,
  setdisc = function(n, pre, post, replace) n.pre, n.post, n.replace = pre, post, replace end,
  setattributelist = function(n, model) n.attr = model.attr end,
}, { __index = node })
