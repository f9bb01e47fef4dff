-- What control sequences mean: LuaTeX's primitives, and what plugins define. Also the functions of
-- `tex` that deal in them.
local internal = ...

local MAIN_FONT = 1

-- Each is a command's name and a number. primitives.tsv has a name, an origin, and those two.
local meanings, primitives = {}, {}
local by_origin = { core = {}, tex = {}, etex = {}, luatex = {}, none = {} }
for name, origin, command, mode in
  internal.read("primitives.tsv"):gmatch("([^\t\n]+)\t(%a+)\t(%S+)\t(%S+)") do
  table.insert(by_origin[origin], name)
  if command ~= "undefined_cs" then
    primitives[name] = { command = command, mode = tonumber(mode) }
  end
  meanings[name] = primitives[name]
end
meanings.tenrm = { command = "set_font", mode = MAIN_FONT } -- the font that plain TeX starts in

local exports = { meanings = meanings }

local function names_from(origins)
  local found = {}
  for _, origin in ipairs(origins) do
    for _, name in ipairs(by_origin[origin] or {}) do found[#found + 1] = name end
  end
  return found
end

function exports.primitives() return names_from({ "core", "tex", "etex", "luatex", "none" }) end
function exports.extraprimitives(...) return names_from(... and { ... } or { "etex", "luatex" }) end

function exports.enableprimitives(prefix, list)
  for _, name in ipairs(list) do
    local alias = name:sub(1, #prefix) == prefix and name or prefix .. name
    meanings[alias] = meanings[alias] or primitives[name]
  end
end

-- (global or nothing, name, id)
function exports.definefont(name, id, third)
  if third then name, id = id, third end
  meanings[name] = { command = "set_font", mode = id }
end

return exports
