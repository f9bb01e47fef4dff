-- TeX's parameters: those of the engine, and those whose values support.lua gives.
local internal = ...

local limit, list_number, last_value = internal.limit, internal.list_number, internal.last_value
local get_parameter, set_parameter = internal.get_parameter, internal.set_parameter
local to_sp, unpack = internal.add_helpers("arithmetic", {}).sp, table.unpack
local TWO_INCHES = 9472573

-- By name. A kind is "integer", "dimension", "glue" or "text", and glue is a list of five numbers.
local numbers, kinds, values, is_fixed = {}, {}, {}, {}
for number = 0, math.huge do
  local name, kind = internal.describe_parameter(number)
  if not name then break end
  numbers[name], kinds[name] = number, kind
end

local is_list_number = { prevgraf = true }
kinds.prevgraf = "integer"
for name in ([[prevdepth pagegoal pagedepth pagetotal pageshrink pagestretch pagefilstretch
  pagefillstretch pagefilllstretch]]):gmatch("%S+") do
  is_list_number[name], kinds[name] = true, "dimension"
end
internal.is_list_number = is_list_number

local COMPUTED = {
  lastpenalty = last_value,
  lastkern = last_value,
  lastskip = function() return { last_value("lastskip") } end,
  pagewidth = function() return get_parameter(numbers.hsize) + TWO_INCHES end,
  pageheight = function() return get_parameter(numbers.vsize) + TWO_INCHES end,
}

local function parse(text)
  if text:find("^%-?%d+$") then return "integer", tonumber(text) end
  if text:find("^%d+sp$") then return "dimension", tonumber(text:sub(1, -3)) end
  local width, stretch, shrink = text:match("^(%d+),(%d+),(%d+)$")
  if width then return "glue", { tonumber(width), tonumber(stretch), tonumber(shrink), 0, 0 } end
  return "text", text
end

local function add(words, fixes)
  for name, sign, text in words:gmatch("(%a+)(=?)(%S*)") do
    if sign ~= "" then kinds[name], values[name] = parse(text) end
    is_fixed[name] = fixes
  end
end

-- Most plugins ask only for the engine's.
local has_others = false
local function add_others()
  has_others = true
  local group, now = internal.support["tex parameters"], os.date("*t")
  add(group.works)
  for _, ignored in ipairs(group.ignored) do add(ignored[1]) end
  add(group.refused, true)
  for name, value in pairs({ year = now.year, month = now.month, day = now.day,
    time = now.hour * 60 + now.min }) do
    kinds[name], values[name] = "integer", value
  end
  for name, value in pairs({ jobname = internal.job_name, luatexrevision = "0",
    luatexbanner = "This is tsbench, Version " .. internal.version }) do
    kinds[name], values[name], is_fixed[name] = "text", value, true
  end
  for name, kind in pairs({ lastpenalty = "integer", lastkern = "dimension", lastskip = "glue",
    pagewidth = "dimension", pageheight = "dimension" }) do
    kinds[name], is_fixed[name] = kind, true
  end
end

local function kind_of(name)
  if not kinds[name] and not has_others then add_others() end
  return kinds[name]
end
internal.kind_of = kind_of

local function other_value(name)
  if is_list_number[name] then return list_number(name) end
  if COMPUTED[name] then return COMPUTED[name](name) end
  return values[name] or is_fixed[name] and limit("reading tex." .. name) or nil
end

-- Glue is a node, or with `spread` its five numbers, or without that its width.
local function present_glue(spread, width, ...)
  if spread == nil then return internal.new_glue_spec(width, ...) end
  if spread then return width, ... end
  return width
end

function internal.get_tex_value(name, spread)
  local number, kind = numbers[name], kinds[name] or kind_of(name)
  if kind ~= "glue" then return number and get_parameter(number) or other_value(name) end
  if number then return present_glue(spread, get_parameter(number)) end
  if name == "lastskip" then return internal.new_glue_spec(last_value(name)) end -- as in LuaTeX
  return present_glue(spread, unpack(other_value(name)))
end

function internal.get_pixel() return internal.get_tex_value("pxdimen") end

local CONVERSIONS = {
  integer = function(value) return type(value) == "number" and (math.tointeger(value) or 0) end,
  dimension = to_sp,
  text = function(value) return type(value) == "string" and value end,
  glue = function(value, stretch, shrink, stretch_order, shrink_order)
    if node.is_node(value) then return { node.getglue(value) } end
    return { to_sp(value or 0), to_sp(stretch or 0), to_sp(shrink or 0), stretch_order or 0,
      shrink_order or 0 }
  end,
}

local function is_same(value, other)
  if type(value) ~= "table" then return value == other end
  return table.concat(value, " ") == table.concat(other, " ")
end

-- LuaTeX's own tex.set cannot reach these.
local SHAPES = { parshape = true, interlinepenalties = true, clubpenalties = true,
  widowpenalties = true, displaywidowpenalties = true }

-- Values that end a LuaTeX run.
local LAST_LANGUAGE = 16383
local OBJECTIONS = {
  language = function(id)
    if id > LAST_LANGUAGE then internal.fail("tex.language must be at most " .. LAST_LANGUAGE) end
  end,
  topskip = function(glue)
    if glue[3] ~= 0 and glue[5] ~= 0 then internal.fail("tex.topskip cannot shrink infinitely") end
  end,
}

-- Returns whether TeX has such a parameter.
function internal.set_tex_value(name, given, ...)
  local kind = kinds[name] or kind_of(name)
  if not kind then
    if is_fixed[name] then limit("setting tex." .. name) end
    if SHAPES[name] and given then
      texio.write_nl("tsbench: warning: as in LuaTeX, setting tex." .. name .. " has no effect\n")
    end
    return false
  end
  local value = CONVERSIONS[kind](given, ...)
    or internal.fail(("tex.%s cannot be set to a %s"):format(name, type(given)))
  if OBJECTIONS[name] then OBJECTIONS[name](value) end
  if is_fixed[name] then
    if not is_same(value, other_value(name)) then limit("setting tex." .. name) end
  elseif numbers[name] and kind == "glue" then
    set_parameter(numbers[name], unpack(value))
  elseif numbers[name] then
    set_parameter(numbers[name], value)
  elseif is_list_number[name] then
    list_number(name, value)
  else
    values[name] = value
  end
  return true
end
