-- The `font` library.
local internal, font = ...

local fail, describe_font = internal.fail, internal.describe_font
local describe_character, describe_pair = internal.describe_character, internal.describe_pair
local PARAMETERS = { "slant", "space", "space_stretch", "space_shrink", "x_height", "quad",
  "extra_space" }
local unround = internal.run("unrounded")
local CHARACTER_LIMIT = 0x200000

local tables = {} -- by id: what font.define was given, or a view of a built-in font

-- A table whose values `compute` gives for each character of a font, as they are asked for.
local function view(id, compute)
  local function next_entry(self, character)
    repeat
      character = internal.next_character(id, character)
    until not character or self[character]
    return character, self[character]
  end
  return setmetatable({}, {
    __index = function(self, character)
      if math.type(character) ~= "integer" or character < 0 or character >= CHARACTER_LIMIT then
        return nil
      end
      local value = compute(character)
      if value then self[character] = value end
      return value
    end,
    __pairs = function(self) return next_entry, self, nil end,
  })
end

local function built_in(id)
  local data = describe_font(id)
  if not data then return nil end
  local exact = unround(data)
  data.characters = view(id, function(left)
    local width, height, depth, glyph = describe_character(id, left)
    return width and {
      width = exact(width),
      height = exact(height),
      depth = exact(depth),
      index = glyph,
      unicode = left < 0x110000 and left or nil,
      kerns = view(id, function(right)
        local kern = describe_pair(id, left, right)
        return kern ~= 0 and exact(kern) or nil
      end),
      ligatures = view(id, function(right)
        local _, ligature = describe_pair(id, left, right)
        return ligature and { char = ligature, type = 0 }
      end),
    }
  end)
  return data
end

function font.getfont(id)
  local data = tables[id]
  if data or type(id) ~= "number" or id == 0 then return data end
  tables[id] = built_in(id)
  return tables[id]
end

font.getcopy = built_in

function font.getparameters(id)
  local data = describe_font(id)
  return data and data.parameters
end

-- The characters of a tounicode string, which is UTF-16 in hexadecimal.
local function spelling(hexadecimal)
  local characters = {}
  for digits in hexadecimal:gmatch("%x%x%x%x") do
    local unit, last = tonumber(digits, 16), characters[#characters] or 0
    if unit & 0xFC00 == 0xDC00 and last & ~0x3FF == 0xD800 then
      characters[#characters] = 0x10000 + (last - 0xD800 << 10) + unit - 0xDC00
    else
      characters[#characters + 1] = unit
    end
  end
  return table.unpack(characters)
end

local NONE = {}

local function define_character(id, code, character)
  local text = character.tounicode
  internal.define_character(id, code, character.width, character.height, character.depth,
    character.index, spelling(type(text) == "string" and text or ""))
  for right, kern in pairs(character.kerns or NONE) do
    if type(right) == "number" then internal.define_kern(id, code, right, kern) end
  end
  for right, ligature in pairs(character.ligatures or NONE) do
    if (ligature.type or 0) ~= 0 and ligature.type ~= "=:" then
      fail("font.define: ligatures that keep a letter are not supported by tsbench")
    end
    if type(right) == "number" then internal.define_ligature(id, code, right, ligature.char) end
  end
end

function font.addcharacters(id, data)
  for code, character in pairs(data.characters or NONE) do
    if type(code) == "number" and code >= 0 then define_character(id, code, character) end
  end
end

function font.define(id, data)
  if data == nil then id, data = 0, id end
  if type(data) ~= "table" then fail("font.define needs a table") end
  if data.type == "virtual" then fail("font.define: virtual fonts are not supported by tsbench") end
  local given, parameters = data.parameters or NONE, {}
  for index, name in ipairs(PARAMETERS) do parameters[index] = given[name] or given[index] or 0 end
  local path = data.filename
  if path and not lfs.isfile(path) then
    path = kpse.find_file(path, "opentype fonts") or kpse.find_file(path, "truetype fonts")
  end
  id = internal.define_font(id, data.name or "", path, math.max((data.subfont or 1) - 1, 0),
    data.size or 655360, data.hyphenchar or tex.defaulthyphenchar, table.unpack(parameters))
  font.addcharacters(id, data)
  tables[id] = data
  return id
end

function font.setfont(id, data) font.define(id, data) end

function font.frozen(id)
  if describe_font(id) then return false end
end

-- TeX's input cannot define a font here, so no other control sequence names one.
function font.id(name) return name == "nullfont" and 0 or -1 end

function font.each()
  return function(last, id)
    for next_id = id + 1, last do
      if font.getfont(next_id) then return next_id, font.getfont(next_id) end
    end
  end, font.max(), 0
end

font.fonts = setmetatable({}, {
  __index = function(_, id) return font.getfont(id) end,
  __newindex = function(_, id, data) font.setfont(id, data) end,
  __len = font.max,
})

internal.refuse(font, "font", "read_tfm read_vf setexpansion")
