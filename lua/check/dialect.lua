-- While plugins are checked, takes from Lua 5.4 and from tsbench what LuaTeX lacks, so that a
-- plugin fails, or falls back, as it would there. `checker` comes from dialect.c.
-- luacheck: globals load loadstring loadfile dofile warn collectgarbage tsbench _VERSION
-- luacheck: globals coroutine debug math string utf8 package
local checker = ...

local error, select, type = error, select, type
local compile, open, concat = load, io.open, table.concat
local find, gsub, sub = string.find, string.gsub, string.sub

-- The checker moves a position in this file to the plugin's line.
local function refuse(what) error(what .. " is an error" .. checker.in_lua_53) end

function load(chunk, name, ...)
  if type(chunk) == "function" then
    local pieces = {}
    for piece in chunk do
      if piece == "" then break end
      pieces[#pieces + 1] = piece
    end
    chunk, name = concat(pieces), name or "=(load)"
  end
  local compiled, problem = compile(chunk, name, ...)
  problem = problem or checker.compile_as_53(chunk, name or chunk)
  if problem then return nil, problem end
  return compiled
end
loadstring = load
local load = load

local function load_file(path, _, ...)
  local file, problem = open(path, "rb")
  if not file then return nil, "cannot open " .. problem end
  local text, reason = file:read("a")
  file:close()
  if not text then return nil, "cannot read " .. path .. ": " .. reason end
  if sub(text, 1, 3) == "\xEF\xBB\xBF" then text = sub(text, 4) end
  return load(sub(text, 1, 1) == "#" and "--" .. text or text, "@" .. path, "t", ...)
end
loadfile = load_file

function checker.compile_file(path)
  local compiled, problem = load_file(path)
  return compiled or error(problem, 0)
end
function dofile(path) return checker.compile_file(path)() end

_VERSION, warn, coroutine.close, debug.setcstacklimit = "Lua 5.3", nil, nil, nil
if checker.hides_tsbench then tsbench, package.loaded.tsbench = nil, nil end

local collect = collectgarbage
function collectgarbage(option, ...)
  if option == "generational" or option == "incremental" then
    refuse('collectgarbage("' .. option .. '")')
  end
  return collect(option, ...)
end

local random, randomseed = math.random, math.randomseed
function math.random(...)
  if ... == 0 and select("#", ...) == 1 then refuse("math.random(0)") end
  local low, high = ...
  if math.type(low) and math.type(high) and low < 0 and high > math.maxinteger + low then
    refuse("math.random over more than 2^63 numbers")
  end
  return random(...)
end
function math.randomseed(seed)
  if seed == nil then refuse("math.randomseed without a seed") end
  return randomseed(seed)
end

local format, gmatch = string.format, string.gmatch
function string.format(pattern, ...)
  if type(pattern) == "string" and find(pattern, "p", 1, true)
    and find(gsub(pattern, "%%%%", ""), "%%[-%d]*p") then
    refuse("the format %p")
  end
  return format(pattern, ...)
end
function string.gmatch(text, pattern, start)
  if start ~= nil and start ~= 1 then
    error("string.gmatch ignores its third argument" .. checker.in_lua_53)
  end
  return gmatch(text, pattern)
end

local char = utf8.char
function utf8.char(...)
  for index = 1, select("#", ...) do
    local code = select(index, ...)
    if type(code) == "number" and code > 0x10FFFF then refuse("utf8.char beyond U+10FFFF") end
  end
  return char(...)
end

-- Lua 5.3 ignores `lax`, and reads surrogates but nothing beyond U+10FFFF.
local function may_be_lax(text, lax)
  return lax and not find(text, "\xF4[\x90-\xBF]") and not find(text, "[\xF5-\xFD]")
end
local codes, codepoint, len = utf8.codes, utf8.codepoint, utf8.len
function utf8.codes(text, lax) return codes(text, may_be_lax(text, lax)) end
function utf8.codepoint(text, from, to, lax)
  return codepoint(text, from, to, may_be_lax(text, lax))
end
function utf8.len(text, from, to, lax) return len(text, from, to, may_be_lax(text, lax)) end

-- What the checker must hear of, from the parts of the API that are written in Lua.
local new_stack = pdf.newcolorstack
function pdf.newcolorstack(...) -- luacheck: ignore
  return checker.note_colour_stack(new_stack(...))
end
for _, library in ipairs({ node, node.direct }) do
  for _, name in ipairs({ "check_discretionary", "check_discretionaries" }) do
    local check = library[name]
    library[name] = function(...)
      checker.forget_disc_tails()
      return check(...)
    end
  end
end

-- LuaTeX writes to, and takes from, the very paragraph or box that is being filtered.
local direct = node.direct
local getprev, setnext, setlink, todirect =
  direct.getprev, direct.setnext, direct.setlink, direct.todirect
for _, library in ipairs({ node, direct }) do
  local write, last_node = library.write, library.last_node
  function library.last_node()
    local tail = checker.tail_for_taking()
    if not tail then return last_node() end
    setnext(getprev(tail), nil)
    direct.setprev(tail, nil)
    return library == direct and tail or direct.tonode(tail)
  end
  function library.write(...)
    for index = 1, select("#", ...) do
      local list = select(index, ...)
      write(list)
      local tail = checker.tail_for_writing(list)
      if tail then
        setnext(getprev(todirect(list)), nil)
        setlink(tail, todirect(list))
      end
    end
  end
end
