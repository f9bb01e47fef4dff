-- The `kpse` library, on libkpathsea. Its searches look beside the plugins first.
local internal, kpse = ...

local fail, limit = internal.fail, internal.limit
local ask = internal.add_helpers("kpse", {})

-- Each has a number, a name and endings. They are read only as far as they are needed.
local formats = {}
local function find_format(matches)
  for number = 0, math.huge do
    if not formats[number] then
      local described = { ask.describe_format("luatex", number) }
      if not described[1] then return nil end
      formats[number] = { number = number, name = described[1], table.unpack(described, 3) }
    end
    if matches(formats[number]) then return formats[number] end
  end
end

local function format_named(name)
  formats[name] = formats[name] or find_format(function(format) return format.name == name end)
  return formats[name] or fail(("kpse: there is no format '%s'"):format(name))
end

local function has_ending(name, format)
  for _, ending in ipairs(format) do
    if name:sub(-#ending) == ending then return true end
  end
end

local function format_of_file(name)
  return find_format(function(format) return has_ending(name, format) end) or format_named("tex")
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

local IS_CACHE = { TEXMFCACHE = true, TEXMFVAR = true, TEXMFSYSVAR = true }
local function cache_for(name) return IS_CACHE[name] and cache_folder() or nil end
local function with_cache(text)
  if not text:find("TEXMF", 1, true) then return text end
  return (text:gsub("%${(%u+)}", cache_for):gsub("%$([%w_]+)", cache_for))
end

local function find_beside(name, format)
  if name:find("^%.?%.?/") then return nil end
  return format[1] and not has_ending(name, format) and internal.find_beside(name .. format[1])
    or internal.find_beside(name)
end

local IS_BITMAP = { gf = true, pk = true, ["bitmap font"] = true }
local function search(program, name, format, must_exist, wants_all)
  if IS_BITMAP[format.name] then limit("a search for bitmap fonts") end
  return ask.search(program, name, format.number, must_exist, wants_all)
end

local function search_one(program, name, format, must_exist)
  local found = find_beside(name, format) or search(program, name, format, must_exist)
  if not found or name:find("^%.?%.?/") or not internal.is_plugin(found) then return found end
  for _, path in ipairs({ search(program, name, format, must_exist, true) }) do
    if not internal.is_plugin(path) then return path end
  end
  return nil
end

-- The paths whose folder ends with one of `endings`.
local function within(paths, endings)
  local kept = {}
  for _, path in ipairs(paths) do
    for _, ending in ipairs(type(endings) == "table" and endings or { endings }) do
      ending = ending:match("^(.-)/*$")
      if (path:match("^(.-)/+[^/]*$") or ""):sub(-#ending) == ending then kept[#kept + 1] = path end
    end
  end
  return kept
end

-- Each takes a program's name first.
local searches = { version = ask.version }

for name in ("expand_braces expand_path expand_var"):gmatch("%S+") do
  searches[name] = function(program, text) return (ask[name](program, with_cache(text))) end
end

function searches.var_value(program, name)
  return cache_for(name) or (ask.var_value(program, name))
end

function searches.show_path(program, format)
  return (select(2, ask.describe_format(program, format_named(format or "tex").number)))
end

function searches.readable_file(_, path) return lfs.isfile(path) and path or nil end

-- A format's name and whether the file must exist follow in any order.
function searches.find_file(program, name, first, second)
  if type(name) ~= "string" then fail("kpse.find_file needs a file's name") end
  if type(second) == "string" or type(first) ~= "string" then first, second = second, first end
  return (search_one(program, name, format_named(type(first) == "string" and first or "tex"),
    second == true or type(second) == "number" and second > 0))
end

function searches.lookup(program, name, options)
  options = options or {}
  for option in internal.support["kpse.lookup options"].refused:gmatch("%S+") do
    if options[option] then limit("kpse.lookup's " .. option) end
  end
  local wants_all = options.all or options.subdir
  local paths
  if options.path then
    local path = searches.expand_path(program, (options.path:gsub(";", ":")))
    paths = { ask.search(program, name, path) }
  else
    local format = options.format and format_named(options.format) or format_of_file(name)
    if not wants_all then return (search_one(program, name, format, options.mustexist)) end
    paths = { search(program, name, format, options.mustexist, true) }
    local own = find_beside(name, format)
    if own and own ~= paths[1] then table.insert(paths, 1, own) end
  end
  if options.subdir then paths = within(paths, options.subdir) end
  return table.unpack(paths, 1, wants_all and math.max(#paths, 1) or 1)
end

local function program_named(path, name) return name or path:match("[^/]*$") end

local usual_program = "luatex"
function kpse.set_program_name(...) usual_program = program_named(...) end
for name, answer in pairs(searches) do
  kpse[name] = function(...) return answer(usual_program, ...) end
end

function kpse.new(...)
  local instance, program = {}, program_named(...)
  for name, answer in pairs(searches) do
    instance[name] = function(_, ...) return answer(program, ...) end
  end
  internal.complete(instance, "kpse")
  return instance
end
