-- tsbench's bulk node API in pure Lua, so that a plugin that uses it also runs in LuaTeX. Ship this
-- file beside the plugin; under tsbench, require("tsbench-bulk") gives the version in C instead.
-- Lists are direct handles.
local direct = node.direct
local getnext, getfield, setfield = direct.getnext, direct.getfield, direct.setfield
local copy, setlink, setattributelist = direct.copy, direct.setlink, direct.setattributelist

local GLYPH = node.id("glyph")
local CHARACTER_BITS, SUBTYPE_BITS = 21, 16

local bulk = {}

-- The fields that nodes do not have themselves.
local READERS = {
  node = function(n) return n end,
  key = function(n)
    local character, font_or_id = direct.is_glyph(n)
    if character then return font_or_id << CHARACTER_BITS | character end
    return ~(font_or_id << SUBTYPE_BITS | direct.getsubtype(n))
  end,
}

-- Returns the id, character and font of a glyph's key, or the id and subtype of any other.
function bulk.split_key(key)
  if key >= 0 then return GLYPH, key & (1 << CHARACTER_BITS) - 1, key >> CHARACTER_BITS end
  return ~key >> SUBTYPE_BITS, ~key & (1 << SUBTYPE_BITS) - 1
end

-- Sets values[i] to the field of the i-th node, or to false. Returns values and the node count.
function bulk.read(head, field, values)
  values = values or {}
  local read, count = READERS[field] or getfield, 0
  while head do
    count = count + 1
    values[count] = read(head, field) or false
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
