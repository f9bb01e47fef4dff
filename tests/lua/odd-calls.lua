-- Makes a right call of each node function wrong in one argument at a time, and gives each field
-- odd values. Writes a line for every $ODD_STRIDE-th call to $ODD_OUT: the call, a tab, and its
-- results or `refused`. LuaTeX forks for each call, as many are fatal or never return.
-- luacheck: read globals ffi
local direct = node.direct

local BOTH = [[
  check_discretionaries(head) check_discretionary(disc) copy(glyph) copy_list(head,glue)
  count(12,head,kern) current_attr() dimensions(head,glue,"TLT") dimensions(0.5,1,0,head,kern)
  effective_glue(glue,box,true) end_of_math(head) find_attribute(head,1) first_glyph(head,kern)
  flatten_discretionaries(head) flush_list(spare) flush_node(spare) free(spare)
  get_attribute(glyph,1) getboth(glyph) getchar(glyph) getdisc(disc,true) getfield(glyph,"char")
  getfont(glyph) getglue(glue) getid(glyph) getleader(glue) getlist(box) getnext(glyph)
  getprev(glyph) getproperty(glyph) getsubtype(glyph) getwhd(glyph,true) has_attribute(glyph,1,2)
  has_field(glyph,"char") has_glyph(head) hpack(spare,65536,"exactly","TRT") hyphenating(head,kern)
  insert_after(head,glyph,spare) insert_before(head,glyph,spare) is_char(glyph,2) is_glyph(glyph)
  is_node(glyph) is_zero_glue(glue) kerning(head,kern) length(head,kern) ligaturing(head,kern)
  new("kern",1) new("glue","userskip") new("whatsit","special") prepend_prevdepth(box,-65536000)
  protect_glyph(glyph) protect_glyphs(head,kern) rangedimensions(box,head,kern) remove(head,glyph)
  set_attribute(glyph,1,3) set_properties_mode(false,false) setfield(kern,"kern",65536)
  setfield(glyph,1,3) setglue(glue,65536,65536,65536,1,2) setproperty(glyph,true) slide(head)
  tail(head) tostring(glyph) traverse(head) traverse_char(head) traverse_glyph(head)
  traverse_id(12,head) traverse_list(head) unprotect_glyph(glyph) unprotect_glyphs(head,kern)
  unset_attribute(glyph,1,2) uses_font(glyph,2) vpack(spare,65536,"exactly","TRT") write(spare)]]
local CALLS = {
  node = BOTH .. [[ fields("glue") fields("whatsit","special") fix_node_lists(true) id("glue")
    next(glyph) prev(glyph) subtype("special") subtypes("kern") type(12) values("dir")]],
  direct = BOTH .. [[ getattributelist(glyph) getbox(1) getcomponents(glyph) getdata(literal)
    getdepth(box) getdir(box) getdirection(dir) getexpansion(glyph) getfam(glyph) getheight(box)
    getkern(kern,true) getlang(glyph) getnucleus(glyph) getoffsets(glyph) getpenalty(disc)
    getshift(box) getsub(glyph) getsup(glyph) getwidth(glyph,true) is_direct(glyph)
    setattributelist(kern,glyph) setboth(spare,glyph,kern) setbox(1,box) setchar(glyph,98)
    setcomponents(glyph,spare) setdata(special,"x") setdepth(box,65536) setdir(box,"TRT")
    setdir(dir,"-TRT") setdirection(box,1) setdirection(dir,1,true) setdisc(disc,spare,nil,nil,1,2)
    setexpansion(glyph,0) setfam(glyph,1) setfont(glyph,2,98) setheight(box,65536)
    setkern(kern,65536,1) setlang(glyph,1) setleader(glue,box) setlink(spare,box) setlist(box,spare)
    setnext(spare,box) setnucleus(glyph,spare) setoffsets(glyph,65536,65536)
    setpenalty(penalty,100) setprev(spare,box) setshift(box,65536) setsplit(glyph,glue)
    setsub(glyph,spare) setsubtype(kern,1) setsup(glyph,spare) setwhd(box,65536,65536,65536)
    setwidth(box,65536) todirect(glyph) tonode(glyph)]],
}

local NUMBERS = { "0", "1", "1.5", "2", "-1", "'1'" }
local OTHERS = { "nil", "false", "true", "'odd'", "'TRT'", "{}", "print", "io.stdout", "foreign",
  "loose", "spec" }
local SAMPLES = { "head", "glyph", "disc", "glue", "kern", "box", "vbox", "rule", "penalty", "dir",
  "par", "math", "mark", "boundary", "spec", "temp", "literal", "special", "colour", "matrix",
  "save", "user", "holder", "spare", "loose" }
local FIELDS = [[next prev id subtype attr width height depth dir direction shift glue_order
  glue_sign glue_set head list index left right transform class mark value pre post replace penalty
  pen_inter pen_broken box_left box_left_width box_right box_right_width level surround stretch
  shrink stretch_order shrink_order leader kern expansion_factor char font lang uchyph components
  xoffset yoffset data string token user_id type mode stack cmd command odd]]

-- Here LuaTeX gives what happens to lie on Lua's stack or in its node 0, or a number that has
-- wrapped around; or the call takes a handle as a number; or a pass gets a tail from another list.
-- A literal's data cannot be read back in a run that makes a format.
local ARBITRARY_RESULTS = [[
  copy_list%(nil,
  direct.copy%([^g]
  direct.insert_%a+%(%a*,? ?%a*%)
  direct.prepend_prevdepth
  direct.[it][so]_?[dn]%a+%(%)
  direct.[it][so]_?[dn]%a+%(glyph, nil%)
  todirect%(io
  ing%([^h]%S*, kern%)
  ing%(holder
  ing%(head, [ls]
  direct.hyphenating%(%)
  dimensions%(%a+, 1, 0
  'glue_set', [fls][opo]
  'penalty', [fls][opo]
  'font', %-1
  'mode', %-1
  literal, '[dst][ato]%a+'
  getdata%(literal
  type[s]?%(1.5%)]]
-- Here LuaTeX goes on, having used memory that is no node's, or torn a list. tsbench refuses.
local LEFT_OUT = [[
  property%(io
  direct.dimensions%(0.5, 1[, 0]*%)
  direct.insert_before%(head, [ls]%a+, spare
  setsplit%(glyph, [ls]
  direct.prepend_prevdepth%(%)]]

-- Above this, the calls' only numbers that are no handles are badnesses and round dimensions.
local FIRST_HANDLE = 600
for _ = 1, FIRST_HANDLE do node.new("penalty") node.new("kern") node.new("glyph") end
local FONT, characters = 2, { [97] = { width = 65536, height = 65536 }, [98] = { width = 131072 } }
repeat until font.define({ name = "odd", size = 655360, characters = characters }) == FONT
tex.attribute[1] = 2
tex.hbadness, tex.vbadness = 10000, 10000

local function new(kind, subtype, fields)
  local made = node.new(kind, subtype)
  for name, value in pairs(fields or {}) do made[name] = value end
  return made
end

local function make_samples()
  local function letter() return new("glyph", 256, { char = 97, font = FONT, left = 2 }) end
  local made = {
    head = new("penalty"), glyph = letter(), disc = new("disc", 0, { replace = letter() }),
    glue = new("glue", 0, { width = 65536, stretch = 131072 }), kern = new("kern", 1),
    box = node.hpack(letter()), vbox = node.vpack(new("kern")), penalty = new("penalty"),
    rule = new("rule", 0, { dir = "TLT" }), dir = new("dir"), par = new("local_par"),
    math = new("math"), mark = new("mark"), boundary = new("boundary"), spec = new("glue_spec"),
    temp = new("temp"), save = new("whatsit", "pdf_save"),
    literal = new("whatsit", "pdf_literal", { data = "a" }),
    special = new("whatsit", "special", { data = "a" }), spare = new("kern"), loose = new("kern"),
    colour = new("whatsit", "pdf_colorstack", { data = "a" }),
    matrix = new("whatsit", "pdf_setmatrix", { data = "a" }),
    user = new("whatsit", "user_defined", { type = 100 }),
    holder = new("whatsit", "user_defined", { type = 110 }),
  }
  for _, name in ipairs({ "glyph", "disc", "glue", "kern" }) do
    node.insert_after(made.head, nil, made[name])
  end
  return made
end

local function describe(value, names)
  local handle = node.is_node(value)
    or math.type(value) == "integer" and value > FIRST_HANDLE and value
  if handle and (names[handle] or handle ~= value or value % 32768 ~= 0 and value % 10000 ~= 0) then
    return names[handle] or "a node"
  end
  if type(value) == "string" then return (value:gsub("^<.*:", "<")) end
  return (type(value) == "boolean" or math.type(value)) and tostring(value) or type(value)
end

local function matches(call, patterns)
  for pattern in patterns:gmatch("%S[^\n]*") do
    if call:find(pattern) then return true end
  end
end

local function outcome(call, is_direct)
  local samples, names = make_samples(), {}
  local scope = setmetatable({ direct = direct }, { __index = _G })
  for name, sample in pairs(samples) do
    names[direct.todirect(sample)] = name
    scope[name] = is_direct and direct.todirect(sample) or sample
  end
  scope.foreign = is_direct and samples.loose or direct.todirect(samples.loose)
  local results = table.pack(pcall(assert(load(call, "=call", "t", scope))))
  if not results[1] then
    local is_limit = results[2]:find("not supported by tsbench") or results[2]:find("from 0 to")
    return is_limit and "unsupported" or "refused"
  end
  if matches(call, ARBITRARY_RESULTS) then return "accepted" end
  while results.n > 1 and results[results.n] == nil do results.n = results.n - 1 end
  for index = 2, results.n do results[index] = describe(results[index], names) end
  return table.concat(results, ", ", 2, results.n)
end

local out = assert(io.open(os.getenv("ODD_OUT"), "w"))
out:setvbuf("no")

local function write_outcome(call, is_direct)
  out:write(call, "\t", outcome(call, is_direct), "\n")
end

local attempt = write_outcome
if not tsbench then
  ffi.cdef([[int fork(void); int wait(int *); void _exit(int);
    int setitimer(int, void *, void *);]])
  local CPU_TIMER, limit = 1, ffi.new("long[4]", { 0, 0, 0, 50000 })
  local status = ffi.new("int[1]")
  function attempt(call, is_direct)
    if ffi.C.fork() == 0 then
      ffi.C.setitimer(CPU_TIMER, limit, nil)
      write_outcome(call, is_direct)
      ffi.C._exit(0)
    end
    ffi.C.wait(status)
    if status[0] ~= 0 then out:write(call, "\trefused\n") end
  end
end

local stride, count = tonumber(os.getenv("ODD_STRIDE")), 0
local function try(library, call)
  count = count + 1
  if count % stride ~= 0 or matches(call, LEFT_OUT) then return end
  attempt(call, library == "direct")
end

local is_sample = {}
for _, name in ipairs(SAMPLES) do is_sample[name] = true end

-- A number in place of a direct node would be some other node, or a part of one.
local function odd_values(may_be_number)
  local values = { table.unpack(OTHERS) }
  return may_be_number and table.move(NUMBERS, 1, #NUMBERS, #values + 1, values) or values
end

local function try_function(library, name, arguments)
  local function try_with(changed, last)
    local call = ("%s.%s(%s)"):format(library, name, table.concat(changed, ", ", 1, last))
    if name:find("^traverse") then
      try(library, ("for a, b, c in %s do return a, b, c end"):format(call))
    else
      try(library, "return " .. call)
    end
  end
  for last = 0, #arguments do try_with(arguments, last) end
  for index = 1, #arguments + 1 do
    local changed = { table.unpack(arguments) }
    local is_node = is_sample[arguments[index]] or arguments[index] == "nil"
    local values = arguments[index] and odd_values(library == "node" or not is_node) or { "nil" }
    if index == 1 and is_node then table.move(SAMPLES, 1, #SAMPLES, #values + 1, values) end
    for _, value in ipairs(values) do
      changed[index] = value
      try_with(changed, #changed)
    end
  end
end

local function try_field(library, sample, field, has_field)
  local get = ("return %s.getfield(%s, '%s')"):format(library, sample, field)
  try(library, ("%s, %s.has_field(%s, '%s')"):format(get, library, sample, field))
  -- LuaTeX finds out that `attr` is no attribute list when it lets go of it.
  if field == "attr" then get = ("%s.setfield(%s, 'attr', nil) %s"):format(library, sample, get) end
  local is_link = (" next prev attr head list pre post replace leader components value ")
    :find(" " .. field .. " ")
  for _, value in ipairs(has_field and odd_values(library == "node" or not is_link) or { "nil" }) do
    try(library, ("%s.setfield(%s, '%s', %s) %s"):format(library, sample, field, value, get))
  end
end

for _, library in ipairs({ "node", "direct" }) do
  for name, text in CALLS[library]:gmatch("([%w_]+)%((.-)%)") do
    local arguments = {}
    for argument in text:gmatch("[^,]+") do arguments[#arguments + 1] = argument end
    try_function(library, name, arguments)
  end
  local samples = make_samples()
  for index = 2, #SAMPLES - 2 do
    for field in FIELDS:gmatch("%S+") do
      local sample = samples[SAMPLES[index]]
      local is_alias = field == "direction" and node.has_field(sample, "dir")
        or field == "command" and node.has_field(sample, "cmd")
      try_field(library, SAMPLES[index], field, is_alias or node.has_field(sample, field))
    end
  end
end
out:write("end\tend\n")
