-- The Lua side of job.tex: sets up fonts and patterns, loads the plugins and reads the text.
local MAIN_FONT, LAST_FONT = 1, 1023

local folder = debug.getinfo(1, "S").source:match("^@(.*/)")
local settings = dofile(folder .. "settings.lua")

tex.hsize = settings.hsize

local font_ids = {}
for id = MAIN_FONT, LAST_FONT do
  local definition = settings.fonts[id]
  if definition then
    font_ids[id] = font.define(definition)
    local is_japanese = definition.characters[0x3001] and id ~= MAIN_FONT
    for character in pairs(definition.characters) do
      if character <= 0x10FFFF then
        tex.sfcode[character] = 1000
        if is_japanese then tex.setlccode(character, 0) end
      end
    end
  end
end
font.current(font_ids[MAIN_FONT])

local language = lang.new()
tex.language = language:id()
if settings.patterns then
  language:patterns(settings.patterns)
  language:hyphenation(settings.exceptions)
  tex.lefthyphenmin, tex.righthyphenmin = settings.left_minimum, settings.right_minimum
end

-- As in tsbench, `require` looks beside the plugin first, and knows the bulk API.
local callbacks_folder = settings.data_folder .. "/callbacks/"
local plugin_paths = {}
table.insert(package.searchers, 2, function(name)
  local path = package.searchpath(name, table.concat(plugin_paths, ";"))
    or name == "tsbench-bulk" and callbacks_folder .. "tsbench-bulk.lua"
  if path then return assert(loadfile(path)), path end
end)

if settings.callbacks ~= "none" then
  assert(loadfile(callbacks_folder .. settings.callbacks .. ".lua"))(settings.style)
end
for _, plugin in ipairs(settings.plugins) do
  table.insert(plugin_paths, 1, (plugin:match("^.*/") or "./") .. "?.lua")
  dofile(plugin)
end

font_ids[MAIN_FONT] = font.current() -- a plugin may have chosen another
for id, luatex_id in pairs(font_ids) do token.set_macro("tsbenchfont" .. id, luatex_id .. " ") end

tex.sprint(settings.is_tex and "\\tsbenchtex{" or "\\tsbenchtext{")
tex.sprint(-2, folder .. "text.tex")
tex.sprint("}")
