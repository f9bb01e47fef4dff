-- `luatexbase`, through which several plugins share a callback, and `callback` on top of it.
-- luacheck: globals luatexbase callback
local internal = ...

local fail, watched = internal.fail, internal.watched
local base = {}
luatexbase = base

local DATA, EXCLUSIVE, LIST, SIMPLE, REVERSE = 2, 3, 1, 4, 5
local KINDS = { list = LIST, data = DATA, exclusive = EXCLUSIVE, simple = SIMPLE,
  reverselist = REVERSE }

local kinds = {}
base.callbacktypes = kinds

-- The callbacks that LuaTeX has. support.lua says which of them tsbench never calls.
local is_built_in = {}
local function declare(kind, names)
  for name in names:gmatch("%S+") do kinds[name], is_built_in[name] = kind, true end
end
declare(LIST, "pre_linebreak_filter hpack_filter vpack_filter pre_output_filter")
declare(REVERSE, "post_linebreak_filter")
declare(SIMPLE, [[hyphenate ligaturing kerning buildpage_filter stop_run wrapup_run
  contribute_filter insert_local_par start_page_number stop_page_number pre_dump start_run
  show_error_hook show_warning_message show_error_message show_lua_error_hook start_file stop_file
  call_edit finish_synctex]])
declare(DATA, [[find_font_file find_output_file find_format_file find_vf_file find_map_file
  find_enc_file find_pk_file find_data_file find_opentype_file find_truetype_file find_type1_file
  find_image_file find_cidmap_file process_input_buffer process_output_buffer process_jobname
  finish_pdffile finish_pdfpage page_order_index process_pdf_image_content]])
declare(EXCLUSIVE, [[linebreak_filter append_to_vlist_filter hpack_quality new_graf vpack_quality
  glyph_not_found process_rule find_read_file find_write_file open_read_file read_font_file
  read_vf_file read_map_file read_enc_file read_pk_file read_data_file read_truetype_file
  read_type1_file read_opentype_file read_cidmap_file build_page_insert mlist_to_hlist define_font
  glyph_info glyph_stream_provider make_extensible font_descriptor_objnum_provider
  input_level_string provide_charproc_data]])

local is_called = {}
for name in internal.support.callbacks.works:gmatch("%S+") do is_called[name] = true end

-- By callback: entries in calling order, and the defaults of those that plugins created.
local entries, defaults = {}, {}

local function report(kind, module, text)
  texio.write_nl(("Module %s %s: %s\n"):format(module, kind, text))
end
function base.module_info(module, text) report("Info", module, text) end
function base.module_warning(module, text) report("Warning", module, text) end
function base.module_error(module, text) fail(("Module %s Error: %s"):format(module, text)) end

function base.errwarinf(module)
  local function reporter(how)
    return function(text, ...) how(module, text:format(...)) end
  end
  return reporter(base.module_error), reporter(base.module_warning), reporter(base.module_info),
    reporter(base.module_info)
end

function base.provides_module(info)
  return base.errwarinf(info and info.name or fail("luatexbase.provides_module needs a name"))
end

local function filter_list(name, step, head, ...)
  local list = entries[name]
  for index = step > 0 and 1 or #list, step > 0 and #list or 1, step do
    local result = list[index].call(head, ...)
    if result == false then
      report("Warning", "luatexbase", list[index].description .. " returned false in " .. name)
      return false
    end
    if result ~= true then head = result end
  end
  return head
end

-- An entry list is never changed, only replaced, so a function may remove itself as it runs.
local RUNNERS = {
  [LIST] = function(name, ...) return filter_list(name, 1, ...) end,
  [REVERSE] = function(name, ...) return filter_list(name, -1, ...) end,
  [EXCLUSIVE] = function(name, ...) return entries[name][1].call(...) end,
  [DATA] = function(name, data, ...)
    for _, entry in ipairs(entries[name]) do data = entry.call(data, ...) end
    return data
  end,
  [SIMPLE] = function(name, ...)
    for _, entry in ipairs(entries[name]) do entry.call(...) end
  end,
}

local registered = {}

local function finish_run()
  if registered.stop_run then registered.stop_run() end
  if registered.wrapup_run then registered.wrapup_run() end
end

-- LuaTeX's own callback.register. Plugins that must get past luatexbase look for an upvalue of this
-- name.
local function callback_register(name, handler)
  if not is_built_in[name] then return nil, "No such callback exists." end
  if handler and not is_called[name] then
    texio.write_nl("tsbench: warning: the callback " .. name .. " is never called\n")
  elseif name == "stop_run" or name == "wrapup_run" then
    internal.set_hook("stop_run", finish_run)
  else
    internal.set_hook(name, handler)
  end
  registered[name] = handler
  return 1
end

local function check_known(name)
  if not kinds[name] then fail(("luatexbase: there is no callback '%s'"):format(name)) end
end

local function set_entries(name, list)
  local run = RUNNERS[kinds[name]]
  if defaults[name] == nil and (entries[name] == nil) ~= (#list == 0) then
    callback_register(name, list[1] and function(...) return run(name, ...) end)
  end
  entries[name] = list[1] and list
end

local function copy_entries(name) return { table.unpack(entries[name] or {}) } end

function base.priority_in_callback(name, description)
  for index, entry in ipairs(entries[name] or {}) do
    if entry.description == description then return index end
  end
  return false
end
local position_of = base.priority_in_callback

-- By callback: pairs of descriptions, the first of which must run before the second.
local rules = {}

-- Keeps the order of registration wherever no rule says otherwise.
local function apply_rules(name, list)
  local sorted = {}
  local function waits(entry)
    for _, rule in ipairs(rules[name]) do
      for _, other in ipairs(list) do
        if rule[2] == entry.description and rule[1] == other.description then return true end
      end
    end
  end
  while list[1] do
    local index = 1
    while list[index] and waits(list[index]) do index = index + 1 end
    if not list[index] then fail("luatexbase: the rules for " .. name .. " form a cycle") end
    sorted[#sorted + 1] = table.remove(list, index)
  end
  return sorted
end

function base.declare_callback_rule(name, first, relation, second)
  if relation ~= "before" and relation ~= "after" then
    internal.limit(("the callback rule '%s'"):format(relation))
  end
  rules[name] = rules[name] or {}
  table.insert(rules[name], relation == "before" and { first, second } or { second, first })
  if entries[name] then set_entries(name, apply_rules(name, copy_entries(name))) end
end

function base.add_to_callback(name, handler, description, priority)
  check_known(name)
  if type(handler) ~= "function" or type(description) ~= "string" or description == "" then
    fail("luatexbase.add_to_callback needs a callback's name, a function and a description")
  end
  local list = copy_entries(name)
  if kinds[name] == EXCLUSIVE and list[1] and priority == 1 then
    report("Warning", "luatexbase", description .. " replaces " .. table.remove(list).description)
  elseif kinds[name] == EXCLUSIVE and list[1] then
    fail(("luatexbase: %s takes one function, and has '%s'"):format(name, list[1].description))
  end
  table.insert(list, math.max(1, math.min(tonumber(priority) or #list + 1, #list + 1)),
    { handler = handler, call = watched(name, description, handler), description = description })
  set_entries(name, rules[name] and apply_rules(name, list) or list)
end
base.base_add_to_callback = base.add_to_callback

function base.remove_from_callback(name, description)
  check_known(name)
  local list = copy_entries(name)
  local entry = table.remove(list, position_of(name, description)
    or fail(("luatexbase: %s has no function '%s'"):format(name, description)))
  set_entries(name, list)
  return entry.handler, description
end

function base.in_callback(name, description) return position_of(name, description) ~= false end
base.is_active_callback = base.in_callback

function base.callback_descriptions(name)
  local descriptions = {}
  for index, entry in ipairs(entries[name] or {}) do descriptions[index] = entry.description end
  return descriptions
end

function base.disable_callback(name)
  if entries[name] then fail("luatexbase: " .. name .. " is in use, and cannot be disabled") end
  callback_register(name, false)
end

function base.reset_callback(name, disabled)
  set_entries(name, {})
  if disabled then callback_register(name, false) end
end

function base.create_callback(name, kind, default)
  if kinds[name] then fail(("luatexbase: the callback '%s' exists already"):format(name)) end
  if not KINDS[kind] or (kind == "exclusive" and type(default) ~= "function") then
    fail("luatexbase.create_callback needs a name, a kind and, if exclusive, a default function")
  end
  kinds[name], defaults[name] = KINDS[kind], default or false
end

base.create_callback("pre_mlist_to_hlist_filter", "list")
base.create_callback("post_mlist_to_hlist_filter", "reverselist")

function base.call_callback(name, ...)
  if defaults[name] == nil then fail(("luatexbase: no plugin has created '%s'"):format(name)) end
  if entries[name] then return RUNNERS[kinds[name]](name, ...) end
  if defaults[name] then return defaults[name](...) end
  if kinds[name] == DATA then return (...) end
  if kinds[name] ~= SIMPLE then return true end
end

local function allocator(last)
  return function()
    last = last + 1
    return last
  end
end

-- The first registers are those of --attributes.
local next_attribute = allocator(math.max(internal.used_attributes - 1, 0))
base.attributes = {}
function base.new_attribute(name)
  local number = next_attribute()
  base.attributes[name or number] = number
  return number
end
function base.registernumber(name) return base.attributes[name] or false end
base.new_whatsit, base.new_bytecode = allocator(0), allocator(0)
base.new_chunkname, base.new_luafunction = allocator(0), allocator(0)

local whatsit_ids = {}
local function whatsit_key(name, module) return (module or "") .. ":" .. name end
function base.get_user_whatsit_id(name, module) return whatsit_ids[whatsit_key(name, module)] end
function base.new_user_whatsit_id(name, module)
  local id = name and base.get_user_whatsit_id(name, module) or base.new_whatsit()
  if name then whatsit_ids[whatsit_key(name, module)] = id end
  return id
end

-- `model` is a name, or a whatsit to make copies of.
function base.new_user_whatsit(model, module)
  local template = node.is_node(model) and node.copy(model)
  if not template then
    template = node.new("whatsit", "user_defined")
    template.user_id = base.new_user_whatsit_id(model, module)
  end
  return function() return node.copy(template) end, template.user_id
end

-- Where LaTeX forbids callback.register, tsbench lets its function take a turn with the others.
local OWN = "callback.register"
callback = {}
function callback.register(name, handler)
  if not is_built_in[name] then return nil, "No such callback exists." end
  if position_of(name, OWN) then base.remove_from_callback(name, OWN) end
  if handler then
    base.add_to_callback(name, handler, OWN)
  elseif not entries[name] then
    callback_register(name, handler)
  end
  return 1
end

function callback.find(name)
  local position = position_of(name, OWN)
  return position and entries[name][position].handler or registered[name]
end

function callback.list()
  local list = {}
  for name in pairs(is_built_in) do list[name] = registered[name] and true or false end
  return list
end
