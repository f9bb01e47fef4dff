-- Calls the node API at random, in every callback, with live, freed and forged handles.
-- tests/unit/random_calls.c sets SEED and judges the outcome: anything but a crash will do.
-- luacheck: read globals SEED
local random, direct = math.random, node.direct
math.randomseed(SEED)

local function pick(list) return list[random(#list)] end

local function sorted_keys(library)
  local keys = {}
  for key, value in pairs(library) do keys[#keys + 1] = type(value) == "function" and key or nil end
  table.sort(keys)
  return keys
end

local TYPES = { 0, 1, 2, 4, 6, 7, 9, 10, 11, 12, 13, 14, 29, 29, 39, 41 }
local WHATSITS = { 3, 8, 16, 28, 29, 30, 31 }
local VALUES = { 0, 1, 2, 3, 4, -1, 45, 65, 102, 105, 108, 110, 115, 255, 256, 0x3042, 0x3001,
  0x627, 0x110000, 0x1FFFFF, 65536, -65536, 10000, -10000, 0x3FFFFFFF, -0x3FFFFFFF, 0x7FFFFFFF,
  -0x80000000, 1 << 40, 0.5, 1e300, 0 / 0, "exactly", "TRT", "+TRT", "text", true, false, {} }
local FIELDS = { "list", "command", "direction" }
for _, kind in ipairs({ 38, table.unpack(TYPES) }) do
  for index = 0, #node.fields(kind) do FIELDS[#FIELDS + 1] = node.fields(kind)[index] end
end
for _, name in ipairs({ "user_id", "type", "value", "mode", "data", "stack" }) do
  FIELDS[#FIELDS + 1] = name
end
local PARAMETERS = { "hsize", "vsize", "tolerance", "pretolerance", "looseness", "hangindent",
  "hangafter", "leftskip", "rightskip", "parfillskip", "baselineskip", "topskip", "linepenalty",
  "adjdemerits", "emergencystretch", "hbadness", "hfuzz", "language", "lefthyphenmin", "maxdepth",
  "clubpenalty", "hyphenpenalty", "parindent", "prevdepth", "pagegoal", "pagetotal" }

-- Most wild runs end early with a corrupt list, so others keep to changes that leave lists sound.
local is_wild = SEED % 2 == 0
local LINKS = { next = true, prev = true, head = true, list = true, pre = true, post = true,
  replace = true, leader = true, components = true, value = true }
local names = { [node] = sorted_keys(node), [direct] = sorted_keys(direct) }
local seen = {}

local function remember(value)
  if node.is_node(value) then
    seen[random(#seen < 200 and #seen + 1 or 200)] = direct.todirect(value)
  end
end

local function fresh()
  return random(5) == 1 and node.new("whatsit", pick(WHATSITS)) or node.new(pick(TYPES))
end

local function handle(library)
  local roll = random(20)
  local number = roll == 1 and random(4000) or roll < 5 and direct.todirect(fresh()) or pick(seen)
  return library == direct and number or direct.tonode(number)
end

local function argument(library)
  local roll = random(10)
  if roll <= 6 then return handle(library) end
  if roll == 7 then return pick(FIELDS) end
  if roll <= 9 then return pick(VALUES) end
end

local function call_anything()
  local library = pick({ node, direct })
  local first, second = library[pick(names[library])](handle(library), argument(library),
    argument(library))
  if type(first) == "function" then first = first(second) end
  remember(library == direct and direct.tonode(first) or first)
end

local function set_value(target)
  local field = pick(FIELDS)
  if not LINKS[field] then target[field] = pick(VALUES) end
end

local function at_random_in(head)
  for _ = 1, random(0, node.length(head) - 1) do head = head.next end
  return head
end

local TAME = {
  function(head) for _ = 1, 10 do pcall(set_value, at_random_in(head)) end end,
  function(head)
    local made = fresh()
    for _ = 1, 20 do pcall(set_value, made) end
    node.insert_after(head, at_random_in(head), made)
  end,
  function(head)
    local target = at_random_in(head)
    if target ~= head then node.remove(head, target) node.free(target) end
  end,
  function(head)
    local copy = node[pick({ "hpack", "vpack" })](node.copy_list(head), pick(VALUES), "exactly")
    node.insert_after(head, at_random_in(head), copy)
  end,
  function(head)
    local owner = at_random_in(head)
    local list = pick({ "pre", "post", "replace", "components", "leader" })
    owner[list] = list == "leader" and node.hpack(fresh(), 99999) or node.copy(node.has_glyph(head))
  end,
  function(head) node[pick({ "hyphenating", "ligaturing", "kerning" })](node.copy_list(head)) end,
  function(head) tex.linebreak(node.copy_list(head), { [pick(PARAMETERS)] = pick(VALUES) }) end,
  function(head)
    tex.linebreak(node.copy_list(head),
      { parshape = { { pick(VALUES), pick(VALUES) }, { 0, 1e6 } } })
  end,
  function(head) node.insert_after(head, head.next, node.new("dir", random(2) - 1)) end,
  function(head) node.set_attribute(at_random_in(head), random(5), pick(VALUES)) end,
  function(head) node.setproperty(at_random_in(head), {}) end,
  function() tex[pick(PARAMETERS)] = pick(VALUES) end,
  function() tex.attribute[random(5)] = pick(VALUES) end,
  function(head)
    local characters = {}
    for _, code in ipairs({ 102, 105 }) do
      characters[code] = { width = pick(VALUES), height = pick(VALUES), kerns = { [102] = 9999 },
        ligatures = { [pick({ 102, 105 })] = { char = pick({ 102, 105, 0x110000 }) } } }
    end
    local id = font.define({ size = pick(VALUES), characters = characters })
    if random(3) == 1 then font.current(id) end
    at_random_in(head).font = id
  end,
}

local WILD = {
  call_anything, call_anything, call_anything, call_anything,
  function() handle(node)[pick(FIELDS)] = argument(node) end,
  function() remember(handle(node)[pick(FIELDS)]) end,
  function() remember(pick({ tex.nest.top.head, tex.lists.page_head, node.current_attr() })) end,
  function() tex.lists[pick({ "page_head", "contrib_head" })] = handle(node) end,
  function() tex.linebreak(handle(node)) end,
  function() tex.box[1] = handle(node) end,
  function(head) pick(TAME)(head) end,
}

local budget = 300
local function act(...)
  local head
  for _, value in ipairs({ ... }) do
    if node.is_node(value) then head = head or value end
  end
  if head then
    for _ = 1, 5 do pcall(function() remember(at_random_in(head)) end) end
  end
  for _ = 1, random(0, 4) do
    budget = budget - 1
    if budget > 0 and seen[1] then pcall(pick(is_wild and WILD or TAME), head) end
  end
  if is_wild and budget > 0 and seen[1] and random(30) == 1 then return argument(node) end
end

local function passing_on(list, ...) return act(list, ...) or list end
local CALLBACKS = { hyphenate = act, ligaturing = act, kerning = act, buildpage_filter = act,
  stop_run = act, linebreak_filter = act, hpack_quality = act, pre_linebreak_filter = passing_on,
  post_linebreak_filter = passing_on, pre_output_filter = passing_on, hpack_filter = passing_on,
  append_to_vlist_filter = passing_on, contribute_filter = act, new_graf = act,
  insert_local_par = act }
for _, name in ipairs(sorted_keys(CALLBACKS)) do
  if random(3) == 1 then pcall(luatexbase.add_to_callback, name, CALLBACKS[name], "random") end
end
tex.hbadness, tex.vsize = 0, tex.sp("60pt")
