-- What LuaTeX's Lua 5.3 has and Lua 5.4 lacks, and LuaTeX's additions to the standard libraries.
-- luacheck: globals unpack loadstring bit32 arg coroutine math string os io table
local internal = ...

local byte, sub, find, gmatch = string.byte, string.sub, string.find, string.gmatch
local floor, exp, log = math.floor, math.exp, math.log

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

function math.pow(base, exponent) return (base + 0.0) ^ exponent end
function math.log10(x) return log(x, 10) end
function math.ldexp(fraction, exponent) return fraction * 2.0 ^ exponent end
function math.cosh(x) return (exp(x) + exp(-x)) / 2 end
function math.sinh(x) return (exp(x) - exp(-x)) / 2 end
function math.tanh(x) return 1 - 2 / (exp(2 * x) + 1) end
math.atan2 = math.atan
function math.frexp(x)
  if x == 0 or x ~= x or x == x / 2 then return x + 0.0, 0 end
  local exponent = tonumber(("%a"):format(x):match("p(.*)")) + 1
  return x / 2.0 ^ (exponent - 1) / 2, exponent
end
-- Every round of a measurement must typeset the same pages.
math.randomseed(0)
local randomseed = math.randomseed
function math.randomseed(seed) randomseed(floor(seed or 0)) end

local WORD = 0xFFFFFFFF
local function fold(initial, operation)
  return function(first, second, third, ...)
    if second and not third then return operation(first, second) & WORD end
    local result = initial
    for _, value in ipairs({ first, second, third, ... }) do result = operation(result, value) end
    return result & WORD
  end
end
bit32 = {
  band = fold(WORD, function(a, b) return a & b end),
  bor = fold(0, function(a, b) return a | b end),
  bxor = fold(0, function(a, b) return a ~ b end),
  bnot = function(x) return ~x & WORD end,
  lshift = function(x, by) return (x & WORD) << by & WORD end,
  rshift = function(x, by) return (x & WORD) >> by & WORD end,
  extract = function(x, field, width) return x >> field & (1 << (width or 1)) - 1 end,
}
local band = bit32.band
function bit32.btest(...) return band(...) ~= 0 end
function bit32.lrotate(x, by) return ((x & WORD) << by % 32 | (x & WORD) >> 32 - by % 32) & WORD end
function bit32.rrotate(x, by) return bit32.lrotate(x, -by) end
function bit32.arshift(x, by)
  if by < 0 or x & 0x80000000 == 0 then return bit32.rshift(x, by) end
  return ((x & WORD) >> by | ~(WORD >> by)) & WORD
end
function bit32.replace(x, value, field, width)
  local mask = (1 << (width or 1)) - 1 << field
  return (x & ~mask | value << field & mask) & WORD
end

-- Iterates over `text`, giving `pick` the first and last index of each `size` bytes.
local function in_steps(size, pick)
  return function(text)
    local at = 1 - size
    return function()
      at = at + size
      if at <= #text then return pick(text, at, at + size - 1) end
    end
  end
end
string.bytes, string.bytepairs = in_steps(1, byte), in_steps(2, byte)
string.characters = in_steps(1, sub)
string.characterpairs = in_steps(2, function(text, first, last)
  return sub(text, first, first), sub(text, last, last)
end)

function string.bytetable(text)
  local bytes = {}
  for at = 1, #text do bytes[at] = byte(text, at) end
  return bytes
end

local codepoint, utf8_len = utf8.codepoint, utf8.len
function string.utfcharacters(text) return gmatch(text, utf8.charpattern) end
function string.utfvalues(text)
  local next_character = gmatch(text, utf8.charpattern)
  return function()
    local character = next_character()
    return character and (utf8_len(character) == 1 and codepoint(character) or 0xFFFD)
  end
end
function string.utfvalue(text) return codepoint(text, 1, -1) end
function string.utflength(text) return select(2, text:gsub("[^\128-\191]", "")) end
string.utfcharacter = utf8.char

-- The separator is one character, or one and a "+" for any run of it, or "" for none.
function string.explode(text, separator)
  separator = separator or " +"
  local parts, mark, at = {}, sub(separator, 1, 1), 1
  if text == "" then return { "" } end
  if mark == "" then
    for index = 1, #text do parts[index] = sub(text, index, index) end
    return parts
  end
  repeat
    local stop = find(text, mark, at, true)
    local part = sub(text, at, (stop or 0) - 1)
    if part ~= "" or sub(separator, 2, 2) ~= "+" then parts[#parts + 1] = part end
    at = stop and stop + 1
  until not at
  return parts
end

-- The process's own environment stays as it is, for the next round and for the programs it starts.
local environment = internal.environment()
os.env = internal.environment()
function os.getenv(name) return environment[name] end
function os.setenv(name, value)
  environment[name] = value
  return true
end
os.type, os.name = "unix", "linux"
function os.uname()
  return { sysname = "Linux", machine = "", release = "", version = "", nodename = "" }
end
function os.times() return { utime = os.clock(), stime = 0, cutime = 0, cstime = 0 } end
os.socketgettime, os.socketsleep, io.saved_lines = os.gettimeofday, os.sleep, io.lines
internal.refuse(os, "os", "exec kpsepopen spawn tmpdir")

-- Control characters are never escaped.
function texio.setescape() end
internal.refuse(texio, "texio", "closeinput")

function lfs.isfile(path) return lfs.attributes(path, "mode") == "file" end
function lfs.isdir(path) return lfs.attributes(path, "mode") == "directory" end
function lfs.readlink(path) return lfs.symlinkattributes(path, "target") end
function lfs.shortname(path) return path end
