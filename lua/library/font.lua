-- The `font` library.
local internal, font = ...

local fail, limit, identify = internal.fail, internal.limit, internal.identify_font
local define_character, define_kern = internal.define_character, internal.define_kern
local next, nextid, max = next, font.nextid, font.max -- font loaders replace some of these
local make_table = internal.run("font-tables")
local PARAMETERS = { "slant", "space", "space_stretch", "space_shrink", "x_height", "quad",
  "extra_space" }
local NONE, TEN_POINTS, EIGHT_BITS, ALL = {}, 655360, 256, math.huge

-- By id: what getfont gives each time; the table that a font was defined from, with its characters;
-- and whether it is drawn otherwise than its file has it.
local cached, sources, source_characters, is_distorted = {}, {}, {}, {}

-- The keys that the engine does not keep, which a copy has all the same.
local function unkept_keys(name, others)
  local group, keys = internal.support[name], {}
  local words = others .. " " .. group.refused
  for _, ignored in ipairs(group.ignored) do words = words .. " " .. ignored[1] end
  for key in words:gmatch("([%a_]+)%S*") do keys[key] = true end
  return keys
end
local FONT_KEYS = unkept_keys("font table", "filename")
local CHARACTER_KEYS = unkept_keys("character table", "index tounicode")

local function copy_keys(keys, source, copy)
  for key, value in next, source do
    if keys[key] then copy[key] = value end
  end
end

local DISTORTIONS = {}
for key, usual in internal.support["font table"].refused:gmatch("(%a+)=(%w+)") do
  DISTORTIONS[key] = tonumber(usual) or usual
end

local function getcopy(id)
  if identify(id) == nil then return nil end
  local copy, source = make_table(id, ALL, true), sources[id]
  if not source then return copy end
  copy_keys(FONT_KEYS, source, copy)
  copy.designsize = source.designsize or TEN_POINTS
  for code, character in pairs(source_characters[id]) do
    copy_keys(CHARACTER_KEYS, character, copy.characters[code])
  end
  return copy
end

font.getcopy = getcopy

function font.getfont(id)
  if cached[id] then return cached[id] end
  if identify(id) ~= false then return getcopy(id) end
  cached[id] = make_table(id, 0)
  return cached[id]
end

-- The characters that a `tounicode` stands for. As a string it is UTF-16 in hexadecimal.
local function spelling(text)
  if not text then return end
  if type(text) == "table" then return table.unpack(text) end
  if type(text) == "number" and text >= 0 then return text end
  if type(text) ~= "string" then return end
  local characters = {}
  for digits in text:gmatch("%x%x%x%x") do
    local unit, last = tonumber(digits, 16), characters[#characters] or 0
    if unit & 0xFC00 == 0xDC00 and last & ~0x3FF == 0xD800 then
      characters[#characters] = 0x10000 + (last - 0xD800 << 10) + unit - 0xDC00
    else
      characters[#characters + 1] = unit
    end
  end
  return table.unpack(characters)
end

local function right_character(key)
  if key == "right_boundary" then limit("a font's right_boundary") end
  return type(key) == "number" and key >= 0
end

local function add_character(id, code, character)
  local glyph, commands = character.index, character.commands
  if is_distorted[id] or commands and commands[1] then glyph = false end
  define_character(id, code, character.width, character.height, character.depth, glyph,
    spelling(character.tounicode))
  source_characters[id][code] = character
  for right, kern in next, character.kerns or NONE do
    if right_character(right) then define_kern(id, code, right, kern) end
  end
  for right, ligature in next, character.ligatures or NONE do
    if (ligature.type or 0) ~= 0 and ligature.type ~= "=:" then
      limit("a ligature that keeps a letter")
    end
    if right_character(right) then internal.define_ligature(id, code, right, ligature.char) end
  end
end

local function check_id(name, id)
  if type(id) ~= "number" or id < 1 or id > max() and identify(id) == nil then
    fail(("font.%s: %s is no font's id; font.nextid(true) gives one"):format(name, id))
  end
  if identify(id) == false then limit("font." .. name .. " for a built-in font") end
end

local function add_characters(id, data)
  for code, character in pairs(data.characters or NONE) do
    if type(code) == "number" and code >= 0 and type(character) == "table" then
      add_character(id, code, character)
    elseif code == "left_boundary" and next(character.kerns or character.ligatures or NONE) then
      limit("a font's left_boundary")
    end
  end
end

function font.addcharacters(id, data)
  check_id("addcharacters", id)
  if not sources[id] then fail(("font.addcharacters: font %d is not yet defined"):format(id)) end
  add_characters(id, data)
end

function font.define(id, data)
  if data == nil then id, data = nextid(), id else check_id("define", id) end
  if type(data) ~= "table" or not (data.name or data.fullname) then
    fail("font.define needs a table with a name")
  end
  local given, parameters = data.parameters or NONE, {}
  for index, name in ipairs(PARAMETERS) do parameters[index] = given[name] or given[index] or 0 end
  local path = data.filename
  if path and not lfs.isfile(path) then
    path = kpse.find_file(path, "opentype fonts") or kpse.find_file(path, "truetype fonts")
  end
  internal.define_font(id, data.name or "", path, math.max((data.subfont or 1) - 1, 0),
    data.size or data.designsize or TEN_POINTS, data.hyphenchar or tex.defaulthyphenchar,
    table.unpack(parameters))
  sources[id], source_characters[id], is_distorted[id] = data, {}, false
  for key, usual in pairs(DISTORTIONS) do
    local value = data[key]
    if value and value ~= usual and value ~= "unknown" then is_distorted[id] = true end
  end
  add_characters(id, data)
  cached[id] = data.cache ~= "no" and data.cache ~= "renew" and data or nil
  return id
end

function font.setfont(id, data) font.define(id, data) end

-- A defined font can be replaced at any time.
function font.frozen(id)
  if identify(id) ~= nil then return false end
  return nil
end

local is_plain_font = {}
for name in ([[sevenrm fiverm teni seveni fivei tensy sevensy fivesy tenex tenbf sevenbf fivebf
  tentt tensl tenit]]):gmatch("%S+") do
  is_plain_font[name] = true
end

local meanings
function font.id(name)
  if type(name) ~= "string" then fail("font.id needs the name of a control sequence") end
  meanings = meanings or internal.control_sequences().meanings
  local meaning = meanings[name]
  if meaning then return meaning.command == "set_font" and meaning.mode or -1 end
  if is_plain_font[name] then limit("plain TeX's font \\" .. name) end
  return -1
end

function font.each()
  return function(last, id)
    for next_id = id + 1, last do
      if identify(next_id) ~= nil then return next_id, font.getfont(next_id) end
    end
  end, font.max(), 0
end

-- For a font that it has read itself, LuaTeX makes a new table each time, of up to 256 characters.
local getfont = font.getfont
font.fonts = setmetatable({}, {
  __index = function(_, id)
    if sources[id] then return getfont(id) end
    return identify(id) == false and make_table(id, EIGHT_BITS) or nil
  end,
  __newindex = function(_, id, data) font.setfont(id, data) end,
})
