-- Builds LuaTeX's libraries on what the C side offers in `internal`. Each file of this folder gets
-- that table as its argument. A library that most plugins never touch is compiled at its first use.
local internal = ...

local fail = internal.fail
local open, load, setmetatable, rawset, next = io.open, load, setmetatable, rawset, next

function internal.read(name)
  local file = assert(open(internal.data_folder .. "/library/" .. name))
  local contents = file:read("a")
  file:close()
  return contents
end

-- The chunk's name keeps the file's lines out of error positions; see api_fail.
function internal.run(name, ...)
  return assert(load(internal.read(name .. ".lua"), "=[tsbench " .. name .. "]"))(internal, ...)
end

-- Every limit of tsbench's own that these files know of ends here.
function internal.limit(what) fail(what .. " is not supported by tsbench") end

function internal.unsupported(name)
  return function() internal.limit(name) end
end

local support = {}
for _, group in ipairs(internal.run("support")) do support[group[1]] = group end
internal.support = support

local function nothing() end

-- Gives a library the functions that support.lua marks as ignored or refused.
function internal.complete(library, name)
  for _, ignored in ipairs(support[name].ignored or {}) do
    for word in ignored[1]:gmatch("%S+") do
      if rawget(library, word) == nil then rawset(library, word, nothing) end
    end
  end
  for word in (support[name].refused or ""):gmatch("%S+") do
    if rawget(library, word) == nil then
      rawset(library, word, internal.unsupported(name .. "." .. word))
    end
  end
end

-- Gives `metatable` what lets `next` and `pairs` see all of a table that fills as it is read.
function internal.fills(metatable, fill)
  metatable.__fill = fill
  function metatable.__pairs(self)
    fill(self)
    return next, self, nil
  end
  return metatable
end
_G.next = internal.make_next()

local control_sequences
function internal.control_sequences()
  control_sequences = control_sequences or internal.run("control-sequences")
  return control_sequences
end

-- Makes a global table that `open_library` fills when it is first looked into.
local function lazy(name, open_library)
  local library = _G[name] or {}
  local function fill()
    setmetatable(library, nil)
    open_library(name, library)
    if support[name] then internal.complete(library, name) end
  end
  _G[name] = setmetatable(library, internal.fills({
    __index = function(_, key) return fill() or library[key] end,
    __newindex = function(_, key, value) return fill() or rawset(library, key, value) end,
  }, fill))
end

print = internal.print -- luacheck: ignore
internal.unicode, _G.unicode = unicode, nil -- its C functions belong in unicode.utf8
tsbench.version = internal.version

local bulk = _G.bulk
package.preload["tsbench-bulk"], _G.bulk = function() return bulk end, nil

for name in ("standard modules node parameters tex luatexbase"):gmatch("%S+") do
  internal.run(name)
end
for name in ("luatexbase node os texio zlib"):gmatch("%S+") do internal.complete(_G[name], name) end
internal.complete(node.direct, "node.direct")
for name in ("font kpse lang lua md5 pdf status token unicode"):gmatch("%S+") do
  lazy(name, internal.run)
end
lazy("sha2", internal.add_helpers)
for name in ("fontloader gzip img mplib pdfe pdfscanner vf zip"):gmatch("%S+") do
  lazy(name, nothing)
end
texconfig = {} -- luacheck: ignore

for name, library in pairs(_G) do
  if type(library) == "table" then package.loaded[name] = library end
end
