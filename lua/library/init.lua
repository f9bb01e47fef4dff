-- Builds LuaTeX's libraries on what the C side offers in `internal`. Each file of this folder gets
-- that table as its argument. A library that most plugins never touch is compiled at its first use.
local internal = ...

local fail = internal.fail
local open, load, setmetatable, rawset, next = io.open, load, setmetatable, rawset, next

-- The chunk's name keeps the file's lines out of error positions; see api_fail.
function internal.run(name, ...)
  local file = assert(open(internal.data_folder .. "/library/" .. name .. ".lua"))
  local source = file:read("a")
  file:close()
  return assert(load(source, "=[tsbench " .. name .. "]"))(internal, ...)
end

function internal.unsupported(name)
  return function() fail(name .. " is not supported by tsbench") end
end

-- Gives `library` a function that refuses, by its name, for each word of `names`.
function internal.refuse(library, prefix, names)
  for name in names:gmatch("%S+") do library[name] = internal.unsupported(prefix .. "." .. name) end
end

-- Makes a global table that the file of the same name fills when it is first looked into.
local function lazy(name, file)
  local library = _G[name] or {}
  local function fill()
    setmetatable(library, nil)
    internal.run(file or name, library, name)
  end
  _G[name] = setmetatable(library, {
    __index = function(_, key) return fill() or library[key] end,
    __newindex = function(_, key, value) return fill() or rawset(library, key, value) end,
    __pairs = function() return fill() or next, library, nil end,
  })
end

print = internal.print -- luacheck: ignore
internal.unicode, _G.unicode = unicode, nil -- its C functions belong in unicode.utf8
tsbench.version = internal.version

local bulk = _G.bulk
package.preload["tsbench-bulk"], _G.bulk = function() return bulk end, nil

for _, name in ipairs({ "standard", "modules", "node", "tex", "luatexbase" }) do
  internal.run(name)
end
for name in ("font kpse lang lua md5 pdf status token unicode"):gmatch("%S+") do lazy(name) end
for name in ("fio sio"):gmatch("%S+") do lazy(name, "readers") end
for name in ("fontloader gzip img mplib pdfe sha2 vf zip zlib"):gmatch("%S+") do
  lazy(name, "absent")
end
texconfig = {} -- luacheck: ignore

for name, library in pairs(_G) do
  if type(library) == "table" then package.loaded[name] = library end
end
