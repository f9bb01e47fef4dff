-- The Lua side of job.tex: sets up fonts and patterns, loads the plugins and reads the text.
local MAIN_FONT, LAST_FONT = 1, 1023

local settings = ...

tex.hsize = settings.hsize
tex.pagewidth, tex.pageheight = tex.hsize + tex.sp("2in"), tex.vsize + tex.sp("2in")

local unround = dofile(settings.data_folder .. "/library/unrounded.lua")

local function define(definition)
  local exact = unround(definition)
  for code, character in pairs(definition.characters) do
    character.width, character.height = exact(character.width), exact(character.height)
    character.depth = exact(character.depth)
    for right, kern in pairs(character.kerns or {}) do character.kerns[right] = exact(kern) end
    character.unicode = character.unicode or code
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
tex.definefont("tenrm", font_ids[MAIN_FONT])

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
local folders, is_plugin, home = {}, {}, lfs.currentdir()

local function identity(path)
  local file = lfs.attributes(path)
  return file and file.mode == "file" and file.dev .. ":" .. file.ino
end

local function find_beside(name)
  for _, folder in ipairs(folders) do
    local file = identity(folder .. name)
    if file and not is_plugin[file] then return folder .. name end
  end
end

package.preload["tsbench-bulk"] = assert(loadfile(callbacks_folder .. "tsbench-bulk.lua"))
table.insert(package.searchers, 2, function(name)
  local nested = name:gsub("%.", "/")
  local path = find_beside(nested .. ".lua") or find_beside(name .. ".lua")
    or find_beside(nested .. "/init.lua") or name:find("%.lua$") and find_beside(name)
  if path then return assert(loadfile(path)), path end
end)

local find_file = kpse.find_file
function kpse.find_file(name, ...) return find_beside(name) or find_file(name, ...) end

local function load_plugins()
  if settings.callbacks ~= "none" then
    assert(loadfile(callbacks_folder .. settings.callbacks .. ".lua"))(settings.style)
  end
  for _, plugin in ipairs(settings.plugins) do
    table.insert(folders, 1, plugin:match("^.*/") or "./")
    is_plugin[identity(plugin) or plugin] = true
    dofile(plugin)
    lfs.chdir(home) -- as in tsbench; the job's own paths may be relative
  end
end

local function start()
  if os.getenv("TSBENCH_CHECK") then dofile(settings.data_folder .. "/check/opening.lua") end
  local loaded, message = pcall(load_plugins)
  if not loaded then tex.error(tostring(message)) end

  font_ids[MAIN_FONT] = font.current() -- a plugin may have chosen another
  for id, luatex_id in pairs(font_ids) do token.set_macro("tsbenchfont" .. id, luatex_id .. " ") end

  tex.sprint(settings.is_tex and "\\tsbenchtex" or "\\tsbenchtext", "{tsbench-text.tex}")
end

-- tsbench's luatexbase has what that package adds to ltluatex, such as priorities.
if settings.plugins[1] and kpse.find_file("luatexbase.sty") then
  package.loaded["tsbench-start"] = start
  tex.sprint("\\input luatexbase.sty \\directlua{require('tsbench-start')()}")
else
  start()
end
