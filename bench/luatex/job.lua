-- The Lua side of job.tex: sets up fonts and patterns, loads the plugins and reads the text.
local MAIN_FONT, LAST_FONT, LAST_OF_UNICODE = 1, 1023, 0x10FFFF

local folder = debug.getinfo(1, "S").source:match("^@(.*/)")
local settings = dofile(folder .. "settings.lua")

tex.hsize = settings.hsize

local unround = dofile(settings.data_folder .. "/library/unrounded.lua")

local function define(definition)
  local exact = unround(definition)
  for code, character in pairs(definition.characters) do
    character.width, character.height = exact(character.width), exact(character.height)
    character.depth = exact(character.depth)
    for right, kern in pairs(character.kerns or {}) do character.kerns[right] = exact(kern) end
    character.unicode = code <= LAST_OF_UNICODE and code or nil
  end
  -- In tsbench every space is the same glue, and Japanese characters are no letters.
  for _, code in ipairs(definition.in_text) do
    tex.sfcode[code] = 1000
    if definition.is_japanese then tex.setlccode(code, 0) end
  end
  return font.define(definition)
end

local font_ids = {}
for id = MAIN_FONT, LAST_FONT do
  local definition = settings.fonts[id]
  font_ids[id] = definition and define(definition)
end
font.current(font_ids[MAIN_FONT])

local language = lang.new()
tex.language = language:id()
if settings.patterns then
  language:patterns(settings.patterns)
  language:hyphenation(settings.exceptions)
  tex.lefthyphenmin, tex.righthyphenmin = settings.left_minimum, settings.right_minimum
end

-- As in tsbench, `require` knows the bulk API, and looks beside the plugins but never finds one of
-- them: a driver often bears the name of the file that it asks for.
local callbacks_folder = settings.data_folder .. "/callbacks/"
local templates, is_plugin = {}, {}
package.preload["tsbench-bulk"] = assert(loadfile(callbacks_folder .. "tsbench-bulk.lua"))
table.insert(package.searchers, 2, function(name)
  for _, template in ipairs(templates) do
    local path = package.searchpath(name, template)
    if path and not is_plugin[path] then return assert(loadfile(path)), path end
  end
end)

local function load_plugins()
  if settings.callbacks ~= "none" then
    assert(loadfile(callbacks_folder .. settings.callbacks .. ".lua"))(settings.style)
  end
  for _, plugin in ipairs(settings.plugins) do
    local plugin_folder = plugin:match("^.*/") or "./"
    table.insert(templates, 1, plugin_folder .. "?/init.lua")
    table.insert(templates, 1, plugin_folder .. "?.lua")
    is_plugin[plugin_folder .. plugin:match("[^/]*$")] = true
    dofile(plugin)
  end
end

local function start()
  local loaded, message = pcall(load_plugins)
  if not loaded then tex.error(tostring(message)) end

  font_ids[MAIN_FONT] = font.current() -- a plugin may have chosen another
  for id, luatex_id in pairs(font_ids) do token.set_macro("tsbenchfont" .. id, luatex_id .. " ") end

  tex.sprint(settings.is_tex and "\\tsbenchtex{" or "\\tsbenchtext{")
  tex.sprint(-2, folder .. "text.tex")
  tex.sprint("}")
end

-- tsbench's luatexbase has what that package adds to ltluatex, such as priorities.
if settings.plugins[1] and kpse.find_file("luatexbase.sty") then
  package.loaded["tsbench-start"] = start
  tex.sprint("\\input luatexbase.sty \\directlua{require('tsbench-start')()}")
else
  start()
end
