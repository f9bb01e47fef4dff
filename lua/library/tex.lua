-- The `tex` library: parameters, lists and printing. See also registers.lua and arithmetic.lua.
-- luacheck: globals tex
local internal = ...

local fail, list_head, list_number = internal.fail, internal.list_head, internal.list_number
local get_parameter, set_parameter = internal.get_parameter, internal.set_parameter
local tex = {}
_G.tex = tex

-- The engine's parameters: numbers for the C side, and kinds.
local numbers, kinds = {}, {}
for number = 0, math.huge do
  local name, kind = internal.describe_parameter(number)
  if not name then break end
  numbers[name], kinds[name] = number, kind
end
internal.parameter_kinds = kinds

local function values_of(list)
  local values = {}
  for name, value in list:gmatch("(%w+)=(%S*)") do values[name] = tonumber(value) or value end
  return values
end

-- Parameters that would change the page, which the engine does not have: they keep these values.
local FIXED = values_of([[adjustspacing=0 protrudechars=0 lastlinefit=0 exhyphenchar=45 mag=1000
  discretionaryligaturemode=1 compoundhyphenmode=1 automatichyphenmode=0 hyphenpenaltymode=0
  hyphenationbounds=0 nokerns=0 noligs=0 nospaces=0 pardir=TLT textdir=TLT bodydir=TLT pagedir=TLT
  linedir=TLT mathdir=TLT pardirection=0 textdirection=0 bodydirection=0 pagedirection=0
  linedirection=0 mathdirection=0 outputmode=1 outputbox=255 luatexversion=115 luatexrevision=0
  eTeXversion=2 eTeXrevision=.2 formatname=luatex currentgrouplevel=0 currentgrouptype=0
  currentiflevel=0 inputlineno=0 spacefactor=1000 everypar= everyhbox= everyvbox= output=
  localinterlinepenalty=0 localbrokenpenalty=0 deadcycles=0 insertpenalties=0 globaldefs=0
  automatichyphenpenalty=0 explicithyphenpenalty=0 exceptionpenalty=0 fixupboxesmode=0
  breakafterdirmode=0 shapemode=0 glyphdimensionsmode=0]])
FIXED.jobname, FIXED.luatexrevision, FIXED.eTeXrevision = internal.job_name, "0", ".2"
FIXED.luatexbanner = "This is tsbench, Version " .. internal.version

-- Parameters of what tsbench has none of, such as math and tracing: they may take any value.
local idle = values_of([[binoppenalty=700 relpenalty=500 predisplaypenalty=10000
  postdisplaypenalty=0 mathsurround=0 scriptspace=32768 nulldelimiterspace=78643 delimiterfactor=901
  fam=0 displaywidth=0 displayindent=0 floatingpenalty=0 holdinginserts=0 splitmaxdepth=1073741823
  maxdeadcycles=25 escapechar=92 endlinechar=13 newlinechar=-1 errorcontextlines=5 interactionmode=0
  catcodetable=0 defaulthyphenchar=45 defaultskewchar=-1 showboxbreadth=5 showboxdepth=3 synctex=0
  draftmode=0 tracingonline=0 tracinglostchars=1 tracingoutput=0 tracingparagraphs=0 tracingpages=0
  tracingmacros=0 tracingcommands=0 tracingstats=0 pxdimen=65781 hoffset=0 voffset=0
  pagewidth=39158276 pageheight=55380990 pageleftoffset=4736287 pagetopoffset=4736287
  savinghyphcodes=0 firstvalidlanguage=0 predisplaysize=0 mathsurroundmode=0 prebinoppenalty=10000
  prerelpenalty=10000 delimitershortfall=327680 pausing=0 tracingrestores=0 tracingfonts=0
  tracingassigns=0 pagerightoffset=4736287 pagebottomoffset=4736287 suppressfontnotfounderror=0
  everymath= everydisplay= everyjob= everycr= errhelp=]])
local now = os.date("*t")
idle.year, idle.month, idle.day, idle.time = now.year, now.month, now.day, now.hour * 60 + now.min

local ZERO_GLUE = values_of("spaceskip= xspaceskip= tabskip= splittopskip= lastskip=")
local LIST_NUMBERS = values_of([[prevdepth= prevgraf= pagegoal= pagedepth= pagetotal= pageshrink=
  pagestretch= pagefilstretch= pagefillstretch= pagefilllstretch=]])

local function last_node() return tex.getnest().tail end
local function of_last(kind, field)
  return function() return last_node().id == node.id(kind) and last_node()[field] or 0 end
end
local COMPUTED = {
  lastpenalty = of_last("penalty", "penalty"),
  lastkern = of_last("kern", "kern"),
}

local function get(name, spread)
  local kind = kinds[name]
  if kind == "glue" or ZERO_GLUE[name] then
    local glue = kind and { get_parameter(numbers[name]) } or { 0, 0, 0, 0, 0 }
    if spread == nil then return internal.new_glue_spec(table.unpack(glue)) end
    return table.unpack(glue, 1, spread and 5 or 1)
  end
  if kind then return get_parameter(numbers[name]) end
  if LIST_NUMBERS[name] then return list_number(name) end
  if COMPUTED[name] then return COMPUTED[name]() end
  return FIXED[name] or idle[name]
end

-- Returns whether TeX has such a parameter.
local function set(name, value, ...)
  local kind = kinds[name]
  if kind == "glue" and node.is_node(value) then
    set_parameter(numbers[name], node.getglue(value))
  elseif kind then
    set_parameter(numbers[name], type(value) == "string" and tex.sp(value) or value, ...)
  elseif LIST_NUMBERS[name] then
    list_number(name, value)
  elseif idle[name] then
    idle[name] = value
  elseif name == "parshape" and value then
    texio.write_nl("tsbench: warning: as in LuaTeX, setting tex.parshape has no effect\n")
    return false
  elseif FIXED[name] or ZERO_GLUE[name] or COMPUTED[name] then
    local is_kept = value == (FIXED[name] or 0)
    if not is_kept then fail("setting tex." .. name .. " is not supported by tsbench") end
  else
    return false
  end
  return true
end

-- Drops a leading "global": plugins run outside any group.
function internal.unscoped(first, ...)
  if first == "global" and select("#", ...) > 1 then return ... end
  return first, ...
end

tex.get = get
function tex.set(...)
  local name, value = internal.unscoped(...)
  if not set(internal.unscoped(...)) then rawset(tex, name, value) end
end

local function set_after(head, list)
  head.next = list
  if list then list.prev = head end
end

local LISTS = { contrib_head = "contributions", page_head = "page" }
function tex.getlist(name)
  local list = LISTS[name] and list_head(LISTS[name]).next
  if list then list.prev = nil end
  return list
end
function tex.setlist(name, list)
  if LISTS[name] then return set_after(list_head(LISTS[name]), list) end
  if list then fail("setting tex.lists." .. name .. " is not supported by tsbench") end
end
tex.lists = setmetatable({}, {
  __index = function(_, name) return tex.getlist(name) end,
  __newindex = function(_, name, list) tex.setlist(name, list) end,
})

local function nest_level(list, mode)
  local constants = { modeline = 0, spacefactor = 1000 }
  return setmetatable({}, {
    __index = function(_, name)
      if name == "mode" then return list_head(list).subtype == 0 and mode or -mode end
      if name == "head" then return list_head(list) end
      if name == "tail" then
        local lines = list == "contributions" and list_head("lines")
        return node.tail(lines and lines.next or list_head(list))
      end
      if name == "prevdepth" or name == "prevgraf" then return list_number(name) end
      return constants[name]
    end,
    __newindex = function(_, name, value)
      if name == "prevdepth" or name == "prevgraf" then
        list_number(name, value)
      elseif name ~= "tail" then -- which is always looked for anew
        fail("setting tex.nest's " .. name .. " is not supported by tsbench")
      end
    end,
  })
end

local VERTICAL, HORIZONTAL, MATH = 1, 134, 267
local levels = { [0] = nest_level("contributions", VERTICAL), nest_level("horizontal", HORIZONTAL) }
function tex.getnest(level)
  local top = list_head("horizontal") and not list_head("lines") and 1 or 0
  if level == "ptr" then return top end
  if level == nil or level == "top" then level = top end
  return type(level) == "number" and level <= top and levels[level] or nil
end
tex.nest = setmetatable({}, { __index = function(_, level) return tex.getnest(level) end })
function tex.getmodevalues()
  return { [0] = "unset", [VERTICAL] = "vertical", [HORIZONTAL] = "horizontal", [MATH] = "math" }
end
function tex.getpagestate() return list_number("pagestate") end

function tex.linebreak(list, options)
  options = options or {}
  for _, name in ipairs({ "adjustspacing", "protrudechars", "lastlinefit", "pardir",
    "interlinepenalties", "clubpenalties", "widowpenalties" }) do
    local value = options[name]
    if value and value ~= FIXED[name] and (type(value) ~= "table" or next(value)) then
      fail("tex.linebreak's " .. name .. " is not supported by tsbench")
    end
  end
  return internal.linebreak(list, options, options.parshape)
end

function tex.resetparagraph() tex.looseness, tex.hangindent, tex.hangafter = 0, 0, 1 end
function tex.error(message) fail(message) end
-- Primitives are for TeX's input, where tsbench reports one that it lacks.
function tex.enableprimitives() end

-- Each piece is a kind of engine/macro/printed.h, its text and a NUL.
local function printer(name, usual_kind, verbatim_kind)
  return function(...)
    local printed = internal.printed
      or fail("tex." .. name .. " works only in \\directlua in tsbench")
    local kind, texts = usual_kind, { ... }
    if verbatim_kind and #texts > 1 and type(texts[1]) == "number" then
      kind = table.remove(texts, 1) == -2 and verbatim_kind or kind
    end
    for _, text in ipairs(type(texts[1]) == "table" and texts[1] or texts) do
      if type(text) ~= "string" and type(text) ~= "number" then
        fail("tex." .. name .. " of a " .. type(text) .. " is not supported by tsbench")
      end
      printed[#printed + 1] = kind .. tostring(text):gsub("%z", "") .. "\0"
    end
  end
end
tex.print, tex.sprint = printer("print", "l", "w"), printer("sprint", "p", "v")
tex.write = printer("write", "w")
function tex.tprint(...)
  for _, row in ipairs({ ... }) do tex.sprint(table.unpack(row)) end
end

function internal.run_code(code)
  local printed = {}
  internal.printed = printed
  code()
  internal.printed = nil
  return table.concat(printed)
end

-- The rest is compiled when a plugin first asks for a name that is not here.
local complete = false
setmetatable(tex, {
  __index = function(_, name)
    local value = get(name)
    if value ~= nil or complete then return value end
    complete = true
    internal.run("registers", tex)
    internal.run("arithmetic", tex)
    return rawget(tex, name)
  end,
  __newindex = function(_, name, value)
    if not set(name, value) then rawset(tex, name, value) end
  end,
})
