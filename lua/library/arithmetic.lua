-- TeX's arithmetic, in the `tex` library.
local internal, tex = ...

local fail, floor = internal.fail, math.floor
local POINT, MAX_DIMENSION = 65536, 0x3FFFFFFF
local functions = {}

-- In points, as a fraction.
local UNITS = { pt = { 1, 1 }, ["in"] = { 7227, 100 }, pc = { 12, 1 }, cm = { 7227, 254 },
  mm = { 7227, 2540 }, bp = { 7227, 7200 }, dd = { 1238, 1157 }, cc = { 14856, 1157 },
  nd = { 685, 642 }, nc = { 1370, 107 }, mu = { 1, 1 } }
local FONT_UNITS = { em = "quad", ex = "x_height" }

local function round(number) return floor(number + 0.5) end

-- The digits after the point, in 65,536ths.
local function fraction_of(digits)
  local sum = 0
  for index = math.min(#digits, 17), 1, -1 do
    sum = (sum + (digits:byte(index) - 48) * 2 * POINT) // 10
  end
  return (sum + 1) // 2
end

function functions.sp(length)
  if type(length) == "number" then return round(length) end
  local signs, whole, digits, unit =
    tostring(length):lower():gsub("true", ""):match("^([-+ ]*)(%d*)[.,]?(%d*) *(%a%a) *$")
  local ratio, parameter = UNITS[unit], FONT_UNITS[unit]
  if not (ratio or parameter or unit == "sp" or unit == "px") or #whole > 10 then
    fail(("tex.sp: '%s' is not a dimension"):format(length))
  end
  local value = (tonumber(whole) or 0) * POINT + fraction_of(digits)
  if parameter then
    ratio = { internal.describe_font(font.current()).parameters[parameter], POINT }
  end
  ratio = ratio or { unit == "px" and tex.pxdimen or 1, POINT }
  value = value * ratio[1] // ratio[2]
  if value > MAX_DIMENSION then fail(("tex.sp: '%s' is too large"):format(length)) end
  return select(2, signs:gsub("-", "")) % 2 == 0 and value or -value
end

functions.round = round

function functions.scale(value, factor)
  if type(value) ~= "table" then return round(value * factor) end
  local scaled = {}
  for key, item in pairs(value) do
    scaled[key] = type(item) == "number" and round(item * factor) or item
  end
  return scaled
end

function functions.badness(excess, flexibility)
  excess, flexibility = round(excess), round(flexibility)
  if excess == 0 then return 0 end
  if flexibility <= 0 then return 10000 end
  local ratio = excess <= 7230584 and excess * 297 // flexibility
    or flexibility >= 1663497 and excess // (flexibility // 297) or excess
  return ratio > 1290 and 10000 or (ratio * ratio * ratio + 0x20000) // 0x40000
end

function functions.number(value) return ("%d"):format(value) end

function functions.romannumeral(value)
  local text = ""
  for worth, letters in ("1000m900cm500d400cd100c90xc50l40xl10x9ix5v4iv1i"):gmatch("(%d+)(%a+)") do
    worth = tonumber(worth)
    text, value = text .. letters:rep(math.max(value, 0) // worth), math.max(value, 0) % worth
  end
  return text
end

function functions.fontname(id) return internal.describe_font(id).name end

functions.lua_math_random, functions.lua_math_randomseed = math.random, math.randomseed
functions.init_rand = math.randomseed
function functions.uniform_rand(limit) return floor(math.random() * limit) end
functions.uniformdeviate = functions.uniform_rand
function functions.normal_rand()
  local radius = math.sqrt(-2 * math.log(1 - math.random()))
  return round(POINT * radius * math.cos(2 * math.pi * math.random()))
end

for name, value in pairs(functions) do
  if rawget(tex, name) == nil then rawset(tex, name, value) end
end
