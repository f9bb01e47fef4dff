-- TeX's registers and character codes, in the `tex` library.
local internal, tex = ...

local fail, unscoped, kinds = internal.fail, internal.unscoped, internal.parameter_kinds
local REGISTERS = 65536

-- A plugin may have put a table of its own in a name's place already.
local function define(name, value)
  if rawget(tex, name) == nil then rawset(tex, name, value) end
end

-- Makes tex.NAME[key], tex.getNAME and tex.setNAME.
local function family(name, get, set)
  define("get" .. name, get)
  define("set" .. name, function(...) return set(unscoped(...)) end)
  define(name, setmetatable({}, {
    __index = function(_, key) return (get(key)) end,
    __newindex = function(_, key, value) set(key, value) end,
  }))
end

-- A register is known by its number; a parameter of its kind, or an attribute, also by its name.
local function register(name, parameter_kind, get, set)
  local function number_of(key)
    local number = name == "attribute" and luatexbase.attributes[key] or key
    number = type(number) == "number" and math.tointeger(number)
    return number and number >= 0 and number < REGISTERS and number
  end
  local function checked(key)
    return number_of(key) or fail(("tex.%s: there is no register '%s'"):format(name, key))
  end
  local function is_parameter(key) return parameter_kind and kinds[key] == parameter_kind end
  family(name, function(key)
    if is_parameter(key) then return tex.get(key, name == "glue" or nil) end
    return get(checked(key))
  end, function(key, ...)
    if is_parameter(key) then return tex.set(key, ...) end
    set(checked(key), ...)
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
register("dimen", "dimension", stored(0, function(value) return tex.sp(value) end))
register("toks", nil, stored("", tostring))

local skips, ZERO = {}, { 0, 0, 0, 0, 0 }
local function get_glue(number) return table.unpack(skips[number] or ZERO) end
local function set_glue(number, ...)
  local glue = { ... }
  for index = 1, #ZERO do glue[index] = tex.round(glue[index] or 0) end
  skips[number] = glue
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

family("lccode", function(character) return internal.lccode(character) end, internal.lccode)

local wide, upper = internal.unicode, {}
local function upper_case(character) return wide.byte(wide.upper(wide.char(character))) end
family("uccode", function(character)
  return upper[character] or internal.lccode(character) > 0 and upper_case(character) or 0
end, function(character, code) upper[character] = code end)

family("sfcode", function() return 1000 end, function(_, factor)
  if factor ~= 1000 then fail("tex.setsfcode: space factors are not supported by tsbench") end
end)

local CATCODES = { ["\\"] = 0, ["{"] = 1, ["}"] = 2, ["$"] = 3, ["&"] = 4, ["\r"] = 5, ["#"] = 6,
  ["^"] = 7, ["_"] = 8, [" "] = 10, ["\t"] = 10, ["~"] = 13, ["%"] = 14 }
family("catcode", function(first, second)
  local character = second or first
  return CATCODES[utf8.char(character)] or wide.find(wide.char(character), "%a") and 11 or 12
end, internal.unsupported("tex.setcatcode"))

local refused = {}
internal.refuse(refused, "tex", [[cprint definefont extraprimitives finish fontidentifier forcehmode
  force_synctex_line force_synctex_tag get_synctex_line get_synctex_mode get_synctex_tag
  getboxresourcebox getboxresourcedimensions getdelcode getdelcodes getlocallevel getmark getmath
  getmathcode getmathcodes getmuglue getmuskip hashtokens ismuglue ismuskip primitives quittoks run
  runtoks saveboxresource scantoks set_synctex_line set_synctex_mode set_synctex_no_files
  set_synctex_tag setdelcode setmath setmathcode setmuglue setmuskip setnest shipout show_context
  splitbox triggerbuildpage useboxresource]])
for name, refusal in pairs(refused) do define(name, refusal) end
for name in ("delcode mathcode muglue muskip"):gmatch("%S+") do
  local refusal = internal.unsupported("tex." .. name)
  define(name, setmetatable({}, { __index = refusal, __newindex = refusal }))
end
