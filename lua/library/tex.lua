-- The `tex` library: lists and printing. See also parameters.lua and registers.lua.
local internal = ...

local fail, limit = internal.fail, internal.limit
local list_number, nest_depth = internal.list_number, internal.nest_depth
local get, set = internal.get_tex_value, internal.set_tex_value
local tex, is_list_number = tex, internal.is_list_number
tex.get = get

-- A leading "global" is dropped, as plugins run outside any group. As in LuaTeX, a name that is no
-- parameter's is ignored.
function tex.set(first, ...)
  if first == "global" then set(...) else set(first, ...) end
end

-- Whether each is the page. A list that is neither here nor hidden is for inserts or the like, and
-- is always empty.
local IS_PAGE = { contrib_head = false, page_head = true }
local IS_HIDDEN = { temp_head = true, best_page_break = true, least_page_cost = true,
  best_size = true }

local vertical_list = internal.vertical_list
local function get_list(_, name)
  if IS_PAGE[name] ~= nil then return vertical_list(IS_PAGE[name]) end
  return IS_HIDDEN[name] and limit("reading tex.lists." .. name)
end
local function set_list(_, name, list)
  if IS_PAGE[name] == nil then return list and limit("setting tex.lists." .. name) end
  local head = internal.vertical_head(IS_PAGE[name])
  head.next = list
  if list then list.prev = head end
end
function tex.getlist(name) return get_list(nil, name) end
function tex.setlist(name, list) set_list(nil, name, list) end
tex.lists = setmetatable({}, { __index = get_list, __newindex = set_list })

local function nest_level(level)
  local constants = { modeline = 0, spacefactor = 1000, mathdir = false, mathstyle = -1 }
  local readers = { mode = internal.nest_mode, head = internal.nest_head,
    tail = internal.nest_tail }
  return setmetatable({}, {
    __index = function(_, name)
      if readers[name] then return readers[name](level) end
      if name == "prevdepth" or name == "prevgraf" then return list_number(name) end
      return constants[name]
    end,
    __newindex = function(_, name, value)
      if name == "prevdepth" or name == "prevgraf" then
        list_number(name, value)
      elseif name ~= "tail" then -- which is always looked for anew
        limit("setting tex.nest's " .. name)
      end
    end,
  })
end

local levels = { [0] = nest_level(0), nest_level(1) }
local function get_level(_, level)
  local top = nest_depth()
  if level == "ptr" then return top end
  if level == nil or level == "top" then return levels[top] end
  return levels[level] and level <= top and levels[level] or nil
end
function tex.getnest(level) return get_level(nil, level) end
tex.nest = setmetatable({},
  { __index = get_level, __newindex = internal.unsupported("setting a level of tex.nest") })

function tex.getmodevalues()
  local names = {}
  names[0], names[1], names[134], names[267] = "unset", "vertical", "horizontal", "math"
  return names
end

function tex.linebreak(list, options)
  options = options or {}
  for _, name in ipairs({ "adjustspacing", "protrudechars", "lastlinefit", "pardir",
    "interlinepenalties", "clubpenalties", "widowpenalties" }) do
    local value = options[name]
    if value and value ~= get(name) and (type(value) ~= "table" or next(value)) then
      limit("tex.linebreak's " .. name)
    end
  end
  return internal.linebreak(list, options, options.parshape)
end

function tex.error(message) fail(message) end

-- Each piece is a kind of engine/macro/printed.h, its text and a NUL.
local function printer(name, usual_kind, verbatim_kind)
  return function(...)
    local printed = internal.printed or limit("tex." .. name .. " outside \\directlua")
    local kind, texts = usual_kind, { ... }
    if verbatim_kind and #texts > 1 and type(texts[1]) == "number" then
      local catcodes = table.remove(texts, 1)
      if catcodes > 0 then limit("tex." .. name .. " with a catcode table") end
      kind = catcodes == -2 and verbatim_kind or kind
    end
    for _, text in ipairs(type(texts[1]) == "table" and texts[1] or texts) do
      if type(text) ~= "string" and type(text) ~= "number" then
        limit("tex." .. name .. " of a " .. type(text))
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

internal.add_helpers("arithmetic", tex)

-- The rest is compiled when a plugin first asks for a name that is not here.
local is_complete = false
local function complete()
  if is_complete then return end
  is_complete = true
  internal.run("registers", tex)
  internal.complete(tex, "tex")
end

setmetatable(tex, internal.fills({
  __index = function(_, name)
    if is_list_number[name] then return list_number(name) end
    local value = get(name)
    if value ~= nil or is_complete then return value end
    complete()
    return rawget(tex, name)
  end,
  __newindex = function(_, name, value)
    if not set(name, value) then rawset(tex, name, value) end
  end,
}, complete))
