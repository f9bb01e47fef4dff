-- The `tex` library's registers and character codes, and its names of fonts and primitives.
local internal, tex = ...

local fail, limit = internal.fail, internal.limit
local REGISTERS = 65536
local is_register = {} -- the numbers that have been checked

-- A plugin may have put a table of its own in a name's place already.
local function define(name, value)
  if rawget(tex, name) == nil then rawset(tex, name, value) end
end

-- Makes tex.NAME[key], tex.getNAME and tex.setNAME.
local function family(name, get, set)
  define("get" .. name, get)
  define("set" .. name, function(first, second, third, fourth, fifth, sixth, seventh)
    if first == "global" then return set(second, third, fourth, fifth, sixth, seventh) end
    return set(first, second, third, fourth, fifth, sixth)
  end)
  define(name, setmetatable({}, {
    __index = function(_, key) return (get(key)) end,
    __newindex = function(_, key, value) set(key, value) end,
  }))
end

-- A register is known by its number; a parameter of its kind, or an attribute, also by its name.
local function register(name, parameter_kind, get, set)
  local function number_of(key)
    if is_register[key] then return key end
    local number = name == "attribute" and luatexbase.attributes[key] or key
    number = type(number) == "number" and math.tointeger(number)
    if not number or number < 0 or number >= REGISTERS then return false end
    is_register[number] = true
    return number
  end
  local function checked(key)
    return number_of(key) or fail(("tex.%s: there is no register '%s'"):format(name, key))
  end
  local function is_parameter(key)
    return parameter_kind and type(key) == "string" and internal.kind_of(key) == parameter_kind
  end
  family(name, function(key)
    if is_register[key] then return get(key) end
    if is_parameter(key) then return tex.get(key, name == "glue" or nil) end
    return get(checked(key))
  end, function(key, value, second, third, fourth, fifth)
    if not is_register[key] then
      if is_parameter(key) then return tex.set(key, value, second, third, fourth, fifth) end
      key = checked(key)
    end
    set(key, value, second, third, fourth, fifth)
  end)
  define("is" .. name,
    name == "box" and function(key) return number_of(key) and true end or number_of)
end

local function stored(default, convert)
  local values = {}
  return function(number) return values[number] or default end,
    function(number, value) values[number] = convert(value) end
end

register("count", "integer", internal.get_count, internal.set_count)
register("attribute", nil, internal.get_attribute_register,
  function(number, value) internal.set_attribute_register(number, value, true) end)
register("dimen", "dimension", stored(0, tex.sp))
register("toks", nil, stored("", tostring))

local skips, ZERO, round = {}, { 0, 0, 0, 0, 0 }, tex.round
local function get_glue(number)
  local glue = skips[number] or ZERO
  return glue[1], glue[2], glue[3], glue[4], glue[5]
end
local function set_glue(number, width, stretch, shrink, stretch_order, shrink_order)
  skips[number] = { round(width), round(stretch), round(shrink), stretch_order or 0,
    shrink_order or 0 }
end
register("glue", "glue", get_glue, set_glue)
register("skip", "glue", function(number) return internal.new_glue_spec(get_glue(number)) end,
  function(number, spec) set_glue(number, node.getglue(spec)) end)

local boxes, direct = internal.boxes, node.direct
register("box", nil, function(number) return direct.tonode(boxes[number]) end, function(number, box)
  if box and box.id > node.id("vlist") then fail("tex.setbox: an hlist or a vlist was expected") end
  local old = boxes[number]
  boxes[number] = direct.todirect(box or nil)
  if old and old ~= boxes[number] then direct.flush_list(old) end
end)

local lccode, wide, upper = internal.lccode, internal.unicode, {}
family("lccode", function(character) return lccode(character) end, function(character, code, other)
  lccode(character, code)
  upper[character] = other or upper[character]
end)

family("uccode", function(character)
  upper[character] = upper[character]
    or lccode(character) > 0 and wide.byte(wide.upper(wide.char(character))) or 0
  return upper[character]
end, function(character, code, other)
  upper[character] = code
  if other then lccode(character, other) end
end)

family("sfcode", function() return 1000 end, function(_, factor)
  if factor ~= 1000 then limit("a space factor other than 1000") end
end)

local catcodes = { [0] = 9, 8, [9] = 10, [11] = 7, [12] = 13, [13] = 5, [127] = 15 }
for character, code in pairs({ ["\\"] = 0, ["{"] = 1, ["}"] = 2, ["$"] = 3, ["&"] = 4, ["#"] = 6,
  ["^"] = 7, ["_"] = 8, [" "] = 10, ["~"] = 13, ["%"] = 14 }) do
  catcodes[character:byte()] = code
end
family("catcode", function(first, second)
  if second and first ~= 0 then limit("a catcode table") end
  local character = second or first
  catcodes[character] = catcodes[character] or wide.find(wide.char(character), "%a") and 11 or 12
  return catcodes[character]
end, internal.unsupported("tex.setcatcode"))

for name in ("delcode mathcode muglue muskip"):gmatch("%S+") do
  local refusal = internal.unsupported("tex." .. name)
  define(name, setmetatable({}, { __index = refusal, __newindex = refusal }))
end

for name, draw in pairs(internal.add_helpers("random", {})) do define(name, draw) end
define("uniformdeviate", function(below) return tex.number(tex.uniform_rand(below)) end)

define("fontname", function(id)
  return id == 0 and "nullfont" or select(2, internal.identify_font(id))
end)

for name in ("definefont enableprimitives extraprimitives primitives"):gmatch("%S+") do
  local loaded
  define(name, function(...)
    loaded = loaded or internal.control_sequences()[name]
    return loaded(...)
  end)
end
