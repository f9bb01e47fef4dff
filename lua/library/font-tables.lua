-- Makes a font's table from what the engine holds.
local internal = ...

local describe_character, describe_pair = internal.describe_character, internal.describe_pair
local next_character, get_parameters = internal.next_character, font.getparameters
local unround = internal.run("unrounded")
local CHARACTER_LIMIT = 0x200000

local function fill(entries, id, compute, limit)
  local code = next_character(id)
  while code and code < limit do
    entries[code] = rawget(entries, code) or compute(code)
    code = next_character(id, code)
  end
  return entries
end

-- A table whose values `compute` gives for each character of a font, as they are asked for.
local function view(id, compute)
  return setmetatable({}, internal.fills({
    __index = function(self, code)
      if math.type(code) ~= "integer" or code < 0 or code >= CHARACTER_LIMIT then return nil end
      local value = compute(code)
      if value then self[code] = value end
      return value
    end,
  }, function(self) fill(setmetatable(self, nil), id, compute, CHARACTER_LIMIT) end))
end

-- Each pair of a built-in font costs a call to the shaper, so these too wait until they are read.
local function add_pairs(character, id, left, exact)
  setmetatable(character, nil)
  character.kerns = character.kerns or view(id, function(right)
    local kern = describe_pair(id, left, right)
    return kern ~= 0 and exact[kern] or nil
  end)
  character.ligatures = character.ligatures or view(id, function(right)
    local _, ligature = describe_pair(id, left, right)
    return ligature and { char = ligature, type = 0 }
  end)
  return character
end

local function remembered(compute)
  return setmetatable({}, { __index = function(self, key)
    self[key] = compute(key)
    return self[key]
  end })
end

local ROUNDED = remembered(function(length) return length end)

-- By built-in font: lengths as a font loader leaves them, by the rounded ones.
local unrounded = {}

-- Characters from `eager_limit` up are made when they are read. `is_rounded` is for a copy.
return function(id, eager_limit, is_rounded)
  local data = internal.describe_font(id)
  data.parameters = get_parameters(id)
  local unround_length = unround(data)
  local exact = ROUNDED
  if is_rounded then
    data.parameters = get_parameters(id)
  else
    unrounded[id] = unrounded[id] or remembered(unround_length)
    exact = unrounded[id]
  end

  local function complete(character) return add_pairs(character, id, character.unicode, exact) end
  local unpaired = internal.fills({
    __index = function(character, key)
      return (key == "kerns" or key == "ligatures") and complete(character)[key] or nil
    end,
  }, complete)

  local function make_character(code)
    local width, height, depth, glyph, text = describe_character(id, code)
    if not width then return nil end
    local character = { width = exact[width], height = exact[height], depth = exact[depth],
      index = glyph, unicode = text }
    return text == code and setmetatable(character, unpaired)
      or add_pairs(character, id, code, exact)
  end

  data.characters = fill(view(id, make_character), id, make_character, eager_limit)
  return data
end
