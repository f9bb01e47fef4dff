-- Where `require` looks: beside the plugins, then along package.path, then in the TeX installation.
-- luacheck: globals package module
local internal = ...

local beside = {}
internal.plugin_folders = beside

function internal.search_beside(plugin)
  local folder = plugin:match("^(.*)/") or "."
  for _, known in ipairs(beside) do
    if known == folder then return end
  end
  table.insert(beside, 1, folder)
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
  for _, folder in ipairs(beside) do
    for _, file in ipairs({ name .. ".lua", name:gsub("%.", "/") .. ".lua", name .. "/init.lua" }) do
      if lfs.isfile(folder .. "/" .. file) then return folder .. "/" .. file end
    end
    if name:find("%.lua$") and lfs.isfile(folder .. "/" .. name) then return folder .. "/" .. name end
  end
  return searchpath(name, package.path)
end

local function find_in_tex(name)
  return kpse.find_file((name:gsub("%.", "/")), "lua") or kpse.find_file(name, "lua")
end

-- LuaTeX does not look in the system's Lua folders either.
package.path = "./?.lua;./?/init.lua"
package.searchers[2] = searcher(find_own, "beside the plugin or on package.path")
package.searchers[3] = searcher(find_in_tex, "in the TeX installation")
package.loaders = package.searchers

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
