-- tsbench's bulk node API in pure Lua, so that a plugin that uses it also runs in LuaTeX. Ship this
-- file beside the plugin; under tsbench, require("tsbench-bulk") gives the version in C instead.
-- Lists are direct handles.
local direct = node.direct
local getnext, getfield, setfield = direct.getnext, direct.getfield, direct.setfield
local copy, setlink, setattributelist = direct.copy, direct.setlink, direct.setattributelist

local bulk = {}

-- Sets values[i] to the field of the i-th node, or to false. Returns values and the node count.
function bulk.read(head, field, values)
  values = values or {}
  local count = 0
  while head do
    count = count + 1
    values[count] = field == "node" and head or getfield(head, field) or false
    head = getnext(head)
  end
  return values, count
end

-- Sets the field of the i-th node to values[i], where that is not nil or false.
function bulk.write(head, field, values)
  assert(field ~= "next" and field ~= "prev", "bulk.write cannot set links")
  local index = 1
  while head do
    if values[index] then setfield(head, field, values[index]) end
    head, index = getnext(head), index + 1
  end
end

-- Puts a copy of the list templates[i] before the i-th node, or after the last if i is one more
-- than the length. The copies take that node's attributes. Returns the head.
function bulk.insert(head, templates)
  local before, model, current, index = nil, nil, head, 1
  repeat
    local template = templates[index]
    model = current or model
    while template do
      local new = copy(template)
      if model then setattributelist(new, model) end
      if before then setlink(before, new) else head = new end
      if current then setlink(new, current) end
      before, template = new, getnext(template)
    end
    before, current, index = current, current and getnext(current), index + 1
  until not before
  return head
end

return bulk
