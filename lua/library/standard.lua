-- What LuaTeX's Lua 5.3 has and Lua 5.4 lacks, and LuaTeX's additions to the standard libraries.
-- luacheck: globals unpack loadstring bit32 arg coroutine math string os io table
local internal = ...

local floor = math.floor

unpack, loadstring, arg = table.unpack, load, { [0] = "tsbench" }

-- Built on the guarded `resume`; see lua/runtime/sandbox.c.
local create, resume = coroutine.create, coroutine.resume
local function pass_on(done, ...)
  if not done then error((...), 0) end
  return ...
end
function coroutine.wrap(body)
  local thread = create(body)
  return function(...) return pass_on(resume(thread, ...)) end
end

-- In Lua 5.3, arithmetic on a string gives a float.
local strings = getmetatable("")
for _, event in ipairs({ "__add", "__sub", "__mul", "__mod", "__idiv", "__unm" }) do
  local operate = strings[event]
  strings[event] = function(left, right)
    local result = operate(left, right)
    return math.type(result) and result + 0.0 or result
  end
end

internal.add_helpers("math", math).atan2 = math.atan
-- Every round of a measurement must typeset the same pages.
math.randomseed(0)
local randomseed = math.randomseed
function math.randomseed(seed) randomseed(floor(seed or 0)) end

bit32 = internal.add_helpers("bit32", {})
internal.add_helpers("string", string).utfcharacter = utf8.char

-- The process's own environment stays as it is, for the next round and for the programs it starts.
local environment = internal.environment()
os.env = internal.environment()
function os.getenv(name) return environment[name] end
function os.setenv(name, value)
  environment[name] = value
  return true
end
os.type, os.name = "unix", "linux"
os.socketgettime, os.socketsleep, io.saved_lines = os.gettimeofday, os.sleep, io.lines

function lfs.isfile(path) return lfs.attributes(path, "mode") == "file" end
function lfs.isdir(path) return lfs.attributes(path, "mode") == "directory" end
function lfs.readlink(path) return lfs.symlinkattributes(path, "target") end
function lfs.shortname(path) return path end
