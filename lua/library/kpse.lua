-- The `kpse` library. TeX's kpsewhich is asked for a search path once, and the search is done here.
local internal, kpse = ...

local isfile, isdir = lfs.isfile, lfs.isdir

-- A format's variable, and the endings that are tried for a name without them.
local FORMATS = {
  tex = { "TEXINPUTS", ".tex" },
  lua = { "LUAINPUTS", ".lua" },
  texmfscripts = { "TEXMFSCRIPTS" },
  tfm = { "TFMFONTS", ".tfm" },
  afm = { "AFMFONTS", ".afm" },
  vf = { "VFFONTS", ".vf" },
  ofm = { "OFMFONTS", ".ofm" },
  ovf = { "OVFFONTS", ".ovf" },
  map = { "TEXFONTMAPS", ".map" },
  cnf = { "TEXMFCNF", ".cnf" },
  web2c = { "WEB2C" },
  ["opentype fonts"] = { "OPENTYPEFONTS", ".otf" },
  ["truetype fonts"] = { "TTFONTS", ".ttf", ".ttc" },
  ["type1 fonts"] = { "T1FONTS", ".pfa", ".pfb" },
  ["enc files"] = { "ENCFONTS", ".enc" },
  ["cid maps"] = { "FONTCIDMAPS", ".cid", ".cidmap" },
  ["cmap files"] = { "CMAPFONTS" },
  ["font feature files"] = { "FONTFEATURES", ".fea" },
  ["misc fonts"] = { "MISCFONTS" },
  ["other text files"] = { "TEXINPUTS" },
}

local function remembered(compute)
  local known = {}
  return function(key)
    if known[key] == nil then known[key] = compute(key) or false end
    return known[key] or nil
  end
end

local function format_of(name)
  return FORMATS[name or "tex"]
    or internal.fail(("the kpse format '%s' is not supported by tsbench"):format(name))
end

-- Where plugins keep what they can make again. Their files are those of another Lua than LuaTeX's.
local function cache_folder()
  local root = os.getenv("XDG_CACHE_HOME") or ""
  if not root:find("^/") then root = (os.getenv("HOME") or "/tmp") .. "/.cache" end
  local folder = ""
  for part in (root .. "/tsbench/texmf-var"):gmatch("/+[^/]+") do
    folder = folder .. part
    lfs.mkdir(folder)
  end
  return folder
end

local function with_cache(text)
  for _, name in ipairs({ "TEXMFCACHE", "TEXMFVAR", "TEXMFSYSVAR" }) do
    if text:find("$" .. name, 1, true) then
      text = text:gsub("%$" .. name, (cache_folder():gsub("%%", "%%%%")))
    end
  end
  return text
end

local function expander(braces)
  return remembered(function(text)
    text = with_cache(text)
    return text:find("[${]") and internal.expand_in_tex(text, braces) or text
  end)
end
kpse.expand_var, kpse.expand_braces = expander(false), expander(true)
local expand_var, expand_braces = kpse.expand_var, kpse.expand_braces

function kpse.var_value(name)
  local value = expand_var("$" .. name)
  return value ~= "$" .. name and value or nil
end

function kpse.show_path(format) return expand_braces("$" .. format_of(format)[1]) end

function kpse.expand_path(path)
  local folders = {}
  for folder in expand_braces(path):gsub("!!", ""):gmatch("[^:]+") do
    if isdir(folder) then folders[#folders + 1] = folder:gsub("//+$", "") end
  end
  return table.concat(folders, ":")
end

-- The text of the ls-R file in a folder.
local database_of = remembered(function(folder)
  local file = io.open(folder .. "/ls-R")
  if not file then return nil end
  local text = file:read(lfs.attributes(folder .. "/ls-R", "size"))
  file:close()
  return text
end)

-- The paths of the files of one name in a tree's database.
local listed = remembered(function(root_and_name)
  local root, name = root_and_name:match("^(.*)/(.*)$")
  local paths = internal.listed_folders(database_of(root), name)
  for index, folder in ipairs(paths) do
    paths[index] = root .. folder:gsub("^%.", ""):gsub("/$", "") .. "/" .. name
  end
  return paths
end)

local function search_disk(folder, name, deep)
  if isfile(folder .. "/" .. name) then return folder .. "/" .. name end
  if not deep or not isdir(folder) then return nil end
  local readable, entries, state = pcall(lfs.dir, folder)
  for entry in readable and entries or next, readable and state or {} do
    local inner = folder .. "/" .. entry
    if not entry:find("^%.") and lfs.symlinkattributes(inner, "mode") == "directory" then
      local found = search_disk(inner, name, deep)
      if found then return found end
    end
  end
end

-- An element is a folder, with "//" for all below it, and "!!" first for the database alone.
local function search_element(element, name)
  local folder = element:gsub("^!!", ""):gsub("//.*", ""):gsub("/$", "")
  local root = folder
  while root and not database_of(root) do root = root:match("^(.+)/") end
  if not root then
    return not element:find("^!!") and search_disk(folder, name, element:find("//")) or nil
  end
  for _, path in ipairs(listed(root .. "/" .. name:match("[^/]*$"))) do
    if path:sub(1, #folder + 1) == folder .. "/" and path:sub(-#name - 1) == "/" .. name
      and isfile(path) then
      return path
    end
  end
end

local function search(name, format)
  if name:find("^%.?%.?/") then return isfile(name) and name or nil end
  local own = internal.find_beside(name)
  if own then return own end
  for element in expand_braces("$" .. format[1]):gmatch("[^:]+") do
    local found = element ~= "." and search_element(element, name)
    if found then return found end
  end
end

function kpse.find_file(name, format)
  format = format_of(type(format) == "string" and format or nil)
  for index = 2, #format do
    local found = name:sub(-#format[index]) ~= format[index]
      and search(name .. format[index], format)
    if found then return found end
  end
  return search(name, format)
end

function kpse.lookup(name, options) return kpse.find_file(name, options and options.format) end
function kpse.readable_file(path) return isfile(path) and path or nil end
function kpse.version() return "kpathsea search paths, through tsbench" end
-- Searches are always LuaTeX's, and no list of files is recorded.
function kpse.set_program_name() end
function kpse.record_input_file() end
function kpse.record_output_file() end

function kpse.new()
  return setmetatable({}, {
    __index = function(_, name) return function(_, ...) return kpse[name](...) end end,
  })
end

internal.refuse(kpse, "kpse", "check_permission default_texmfcnf init_prog")
