-- Where `require` looks: beside the plugins, then along package.path, then in the TeX installation.
-- luacheck: globals package module require
local internal = ...

local folders, plugins = {}, {}

local function identity(path)
  local file = lfs.attributes(path)
  return file and file.mode == "file" and file.dev .. ":" .. file.ino
end

function internal.search_beside(plugin)
  table.insert(folders, 1, plugin:match("^(.*)/") or ".")
  plugins[identity(plugin) or plugin] = true
end

function internal.is_plugin(path) return plugins[identity(path)] end

-- A file beside a plugin or in the current folder. A plugin is never found itself, as a driver
-- often bears the name of the file that it asks for.
function internal.find_beside(name)
  for index = 1, #folders + 1 do
    local path = (folders[index] or ".") .. "/" .. name
    if lfs.isfile(path) and not internal.is_plugin(path) then return path end
  end
end

local function searcher(find, where)
  return function(name)
    local path = find(name)
    if not path then return ("no module '%s' %s"):format(name, where) end
    return assert(loadfile(path)), path
  end
end

local searchpath = package.searchpath

local function find_own(name)
  local find, nested = internal.find_beside, name:gsub("%.", "/")
  return find(nested .. ".lua") or find(name .. ".lua") or find(nested .. "/init.lua")
    or name:find("%.lua$") and find(name) or searchpath(name, package.path)
end

local function find_in_tex(name)
  return kpse.find_file((name:gsub("%.", "/")), "lua") or kpse.find_file(name, "lua")
end

-- LuaTeX does not look in the system's Lua folders either.
package.path = ""
package.searchers[2] = searcher(find_own, "beside the plugin or on package.path")
package.searchers[3] = searcher(find_in_tex, "in the TeX installation")
package.loaders = package.searchers

-- Lua 5.3's gives one result.
local require_with_path = require
function require(name) return (require_with_path(name)) end

function package.seeall(exports)
  local metatable = getmetatable(exports) or {}
  metatable.__index = _G
  setmetatable(exports, metatable)
end

-- Lua 5.1's: the caller's globals become the module's fields.
function module(name, ...)
  local exports = package.loaded[name]
  if type(exports) ~= "table" then
    exports = _G
    for part in name:gmatch("[^.]+") do
      exports[part] = exports[part] or {}
      exports = exports[part]
    end
    package.loaded[name] = exports
  end
  exports._M, exports._NAME, exports._PACKAGE = exports, name, name:match("^(.*%.)") or ""
  debug.setupvalue(debug.getinfo(2, "f").func, 1, exports)
  for _, option in ipairs({ ... }) do
    if type(option) == "function" then option(exports) end
  end
  return exports
end
