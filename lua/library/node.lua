-- The parts of `node` and `node.direct` that are names, or are made of other functions.
local internal = ...

local direct, fail = node.direct, internal.fail

-- Numbers the words from 0; a number among them says where to go on from. The lists are parsed
-- once, since plugins ask for them in their loops.
local parsed = {}
local function parse(words)
  local names, number = {}, 0
  for word in words:gmatch("%S+") do
    if word:find("^%d") then
      number = tonumber(word)
    else
      names[number], number = word, number + 1
    end
  end
  parsed[words] = names
  return names
end

local function numbered(words)
  local copy = {}
  for number, name in pairs(parsed[words] or parse(words)) do copy[number] = name end
  return copy
end

local TYPES = [[hlist vlist rule ins mark adjust boundary disc whatsit local_par dir math glue kern
  penalty unset style choice noad radical fraction accent fence math_char sub_box sub_mlist
  math_text_char delim margin_kern glyph align_record pseudo_file pseudo_line page_insert
  split_insert expr_stack nested_list span attribute glue_spec attribute_list temp align_stack
  movement_stack if_stack unhyphenated hyphenated delta passive shape]]

local WHATSITS = [[open write close special 6 save_pos late_lua user_defined 16 pdf_literal
  pdf_refobj pdf_annot pdf_start_link pdf_end_link pdf_dest pdf_action pdf_thread pdf_start_thread
  pdf_end_thread pdf_thread_data pdf_link_data pdf_colorstack pdf_setmatrix pdf_save pdf_restore
  pdf_link_state]]

local BOXES = [[unknown line box indent alignment cell equation equationnumber math mathchar
  hextensible vextensible hdelimiter vdelimiter overdelimiter underdelimiter numerator denominator
  limits fraction nucleus sup sub degree scripts over under accent radical]]

local ORDERS = "normal fi fil fill filll"

local SUBTYPES = {
  hlist = BOXES,
  vlist = BOXES,
  list = BOXES,
  rule = "normal box image empty user over under fraction radical outline",
  adjust = "normal pre",
  boundary = "cancel user protrusion word",
  disc = "discretionary explicit automatic regular first second",
  dir = "normal cancel",
  math = "beginmath endmath",
  glue = [[userskip lineskip baselineskip parskip abovedisplayskip belowdisplayskip
    abovedisplayshortskip belowdisplayshortskip leftskip rightskip topskip splittopskip tabskip
    spaceskip xspaceskip parfillskip mathskip thinmuskip medmuskip thickmuskip
    98 conditionalmathskip muglue leaders cleaders xleaders gleaders]],
  leader = "100 leaders cleaders xleaders gleaders",
  kern = "fontkern userkern accentkern italiccorrection",
  penalty = [[userpenalty linebreakpenalty linepenalty wordpenalty finalpenalty noadpenalty
    beforedisplaypenalty afterdisplaypenalty equationnumberpenalty]],
  noad =
    "ord opdisplaylimits oplimits opnolimits bin rel open close punct inner under over vcenter",
  radical = "radical uradical uroot uunderdelimiter uoverdelimiter udelimiterunder udelimiterover",
  accent = "bothflexible fixedtop fixedbottom fixedboth",
  fence = "unset left middle right no",
  margin_kern = "left right",
  marginkern = "left right",
  glyph = "unset character ligature 4 ghost 8 left 16 right",
  glue_spec = ORDERS,
  fill = ORDERS,
}

local VALUES = {
  dir = "TLT TRT LTL RTT",
  direction = "TLT TRT LTL RTT",
  glue = ORDERS,
  pdf_literal = "origin page always raw text font special",
  pdf_action = "page goto thread user",
  pdf_window = "unset new nonew",
  color_stack = "set push pop current",
  pagestate = "empty box_there inserts_only",
}

local types, subtypes = internal.types, internal.subtypes
for number, name in pairs(numbered(TYPES)) do
  types[number], types[name] = name, number
  local words = name == "whatsit" and WHATSITS or number <= 14 and SUBTYPES[name]
  subtypes[number] = {}
  for subtype, word in pairs(numbered(words or "")) do subtypes[number][word] = subtype end
end
local whatsits = subtypes[types.whatsit]

function node.types() return numbered(TYPES) end
function node.whatsits() return numbered(WHATSITS) end
function node.subtype(name) return whatsits[name] end
function node.values(name) return VALUES[name] and numbered(VALUES[name]) end

function node.subtypes(kind)
  local words = SUBTYPES[type(kind) == "number" and types[kind] or kind]
  return words and numbered(words)
end

function node.fields(kind, subtype)
  local number = type(kind) == "number" and (math.tointeger(kind) or 0) or types[kind]
  if not types[number] then fail("node.fields: unknown type") end
  if number == types.whatsit then
    subtype = type(subtype) == "number" and subtype or whatsits[subtype]
      or fail("node.fields: unknown whatsit")
  end
  return internal.field_names(number, number == types.whatsit and subtype or 0)
    or fail(("node.fields: this kind of %s node is not supported by tsbench"):format(types[number]))
end

local metatable = getmetatable(direct.tonode(1))
metatable.__name, metatable.__tostring = "luatex.node", node.tostring
metatable.__index, metatable.__newindex = node.getfield, node.setfield
metatable.__eq = internal.same_node
node.next, node.prev = node.getnext, node.getprev

local by_userdata = setmetatable({},
  { __index = internal.index_properties, __newindex = internal.assign_properties })
function node.get_properties_table() return by_userdata end

-- The math getters give nil for all other nodes, as in LuaTeX, and tsbench has only those.
local function nothing() end
for name in ("fam nucleus sub sup"):gmatch("%S+") do
  direct["get" .. name], direct["set" .. name] = function() return nil end, nothing
end
function node.fix_node_lists(on)
  if type(on) == "boolean" or type(on) == "number" then internal.trust_links(not on or on == 0) end
end
for _, library in ipairs({ node, direct }) do
  for name in ("node id glyph char list"):gmatch("%S+") do library["next_" .. name] = nil end
end
