-- Writes what the API answers to the file named by $PROBE_OUT. LuaTeX and tsbench must agree.
-- luacheck: read globals bit32 fio sio md5 string math
local show = dofile(debug.getinfo(1, "S").source:match("^@(.*/)") .. "show.lua")
local direct = node.direct
local todirect = direct.todirect

local function outline(head)
  local parts = {}
  for n in node.traverse(head) do
    local inner = n.id == 7 and { outline(n.pre), outline(n.post), outline(n.replace) }
    parts[#parts + 1] = n.char and utf8.char(n.char) .. n.subtype or inner and "{"
      .. table.concat(inner, "|") .. "}"
      or node.type(n.id) .. (n.subtype or 0) .. ":" .. (n.kern or n.penalty or n.width or "")
  end
  return table.concat(parts, " ")
end

local function word(text)
  local head, tail
  for _, code in utf8.codes(text) do
    local made = node.new(code == 32 and "glue" or "glyph", 1)
    if code == 32 then
      node.setglue(made, 200000, 100000, 50000)
    else
      made.char, made.font, made.lang, made.left, made.right = code, font.current(), tex.language,
        2, 3
    end
    head, tail = node.insert_after(head, tail, made)
  end
  return head, tail
end

-- Names and fields.
show("types", node.types(), node.whatsits(), node.id("glyph"), node.id("x"), node.type(12),
  node.subtype("special"))
local KINDS = { "hlist", "vlist", "rule", "boundary", "disc", "local_par", "dir", "math", "glue",
  "kern", "penalty", "glyph", "glue_spec" }
local GETTERS = { "char", "font", "height", "depth", "whd", "penalty", "shift", "offsets",
  "list", "leader", "disc", "components", "lang", "expansion", "data", "subtype", "id" }
for _, kind in ipairs(KINDS) do
  local made = node.new(kind)
  show(kind, node.fields(kind), node.subtypes(made.id), made.nonsense,
    (pcall(function() made.nonsense = 1 end)))
  for _, field in ipairs(node.fields(kind)) do
    if field ~= "dir" and field ~= "subtype" then
      show("  " .. field, made[field], node.has_field(made, field))
    end
  end
  for _, name in ipairs(GETTERS) do show("  get" .. name, direct["get" .. name](todirect(made))) end
  -- LuaTeX gives some of these as floats, and the expansion unasked.
  for _, get in ipairs({ direct.getwidth, direct.getkern }) do
    show("  size", get(todirect(made)) == 0)
  end
end
for _, kind in ipairs({ "special", "user_defined", "pdf_literal", "pdf_colorstack", "pdf_save" }) do
  show(kind, node.fields("whatsit", kind))
end

local kern = node.new("kern")
for _, length in ipairs({ 1.4, 1.5, -1.5, -2.6 }) do
  kern.kern = length
  show("rounding", kern.kern, tex.round(length))
end
for _, pair in ipairs({ { 100, 7 }, { 115, "text" }, { 108, { 1 } }, { 110, word("ab") } }) do
  local whatsit = node.new("whatsit", "user_defined")
  whatsit.type = pair[1]
  whatsit.value = pair[2]
  show("user value", node.copy(whatsit).value)
end

-- Seeded edits of one list, through both APIs.
local state = 1
local function below(limit)
  state = (state * 1103515245 + 12345) % 0x80000000
  return state // 65536 % limit
end
for _, library in ipairs({ node, direct }) do
  local into = library == direct and todirect or function(n) return n end
  local head = into(word("one two three"))
  for step = 1, 60 do
    local at, made = head, into((word(utf8.char(65 + step % 26))))
    for _ = 1, below(library.length(head)) do at = library.getnext(at) end
    local name = ({ "insert_before", "insert_after", "remove" })[1 + below(3)]
    head, at = library[name](head, (step % 9 > 0 or name == "remove") and at or nil, made)
    library.set_attribute(library.tail(head), below(4), step)
    show(name, outline(direct.tonode(head)), direct.tonode(at), library.count(29, head),
      (library.find_attribute(head, 2)), library.has_attribute(library.tail(head), 1),
      library.unset_attribute(library.slide(head), 3), library.dimensions(head))
  end
end

-- Passes and packing.
local list = word("difficult office well-known AVA")
lang.hyphenate(list)
show("hyphenated", outline(list))
show("ligatured", outline((node.ligaturing(list))))
show("kerned", outline((node.kerning(list))))
for _, size in ipairs({ 0, 8300000, 9000000 }) do
  local box, badness = node.hpack(node.copy_list(list), size, size > 0 and "exactly"
    or "additional")
  local glue = node.traverse_id(12, box.head)(box.head, nil)
  show("hpack", box.width, box.height, box.depth, box.glue_sign, box.glue_set, badness,
    node.effective_glue(glue, box, true), node.rangedimensions(box, box.head, glue.next))
  box = node.vpack(box, 100000, "additional")
  show("vpack", box.width, box.height, box.depth)
end
show("flattened", outline((node.flatten_discretionaries(node.copy_list(list)))))
node.protect_glyphs(list)
show("protected", outline(list), node.is_char(list), (node.is_glyph(list)))
for _ in node.traverse(nil) do show("never") end

-- tex, font and lang.
for length in ("1pt -1.5in 2,54cm .3mm 7bp 1dd 2cc 3pc 100sp 1.5em 2ex +-3truept"):gmatch("%S+") do
  show(length, tex.sp(length))
end
tex.count[40], tex.dimen[40] = 7, "2pt"
tex.setglue(40, 1, 2, 3, 2, 0)
show("registers", tex.count[40], tex.getdimen(40), tex.skip[40].stretch, tex.attribute[40],
  tex.getglue(40))
tex.displaywidowpenalty, tex.count[41], tex.vfuzz, tex.dimen[41] = 2.7, 2.7, 2.7, 2.7
show("fractions", tex.displaywidowpenalty, tex.count[41], tex.vfuzz, tex.dimen[41])
show("parameters", tex.hsize, tex.dimen.vsize, tex.baselineskip.width, tex.get("parfillskip", true))
show("arithmetic", tex.badness(300, 200), tex.romannumeral(1984), tex.scale(10, 0.25),
  tex.lccode[201])
local data = font.getfont(font.current())
show("font", data.size, data.parameters.space, data.characters[102].width,
  data.characters[65].kerns[86],
  data.characters[102].ligatures[105].char, font.getparameters(font.current()).space_shrink)
local language = lang.new()
language:patterns("a1b 2bc")
language:hyphenation("ta-ble")
show("lang", language:hyphenation(), language:prehyphenchar(), lang.clean("ta-ble"))

-- Strings and numbers.
local wide = unicode.utf8
local text = "Žluťoučký kůň, Ωμέγα 12"
show("unicode", wide.len(text), wide.sub(text, 2, -4), wide.upper(text), wide.lower(text),
  wide.reverse(text),
  wide.byte(text, 1, 4))
for _, pattern in ipairs({ "%a+", "%u%l", "(.)(.)$", "[ť-ž]+", "[^%s,]+", "()ů()", "k.-ň", "%d+",
  "^.", "(u).*%1", "%bkk", "ý?%s" }) do
  show(pattern, wide.find(text, pattern))
  show("  gsub", wide.gsub(text, pattern, "<%0>"))
  for found in wide.gmatch(text, pattern) do show("  gmatch", found) end
end
show("explode", ("a  b "):explode(), (" a,,b,"):explode(","), (",a,,b"):explode(",+"),
  ("ab"):explode(""))
for _, name in ipairs({ "bytes", "bytepairs", "characters", "characterpairs", "utfvalues",
  "utfcharacters" }) do
  for first, second in string[name]("aéx!") do show(name, first, second) end
end
show("utf8.char", (pcall(utf8.char, 0x10FFFF)), (pcall(utf8.char, 0x110000)))
show("bit32", bit32.band(-1, 0xF0, 0x3C), bit32.bor(), bit32.bnot(5), bit32.arshift(-8, 1),
  bit32.lrotate(-2, 4),
  bit32.extract(0xABC, 4, 4), bit32.replace(0, 7, 8, 2), bit32.lshift(3, 31))
show("math", math.pow(2, 3), math.ldexp(1, 4), math.log10(1000), math.frexp(48))
show("md5", md5.sumhexa(""), md5.sumhexa(text:rep(9)))
local bytes, file = "\255\254\1\2\3\4", io.tmpfile()
file:write(bytes)
for _, name in ipairs({ "cardinal2", "integer2", "integer3le", "cardinal3", "fixed4", "2dot14" }) do
  fio.setposition(file, 0)
  show(name, fio["read" .. name](file), sio["read" .. name](bytes, 1))
end

-- The callbacks, in order, with their arguments.
local function trace(name, result)
  luatexbase.add_to_callback(name, function(...)
    if ... == "vmode_par" then return end -- from the empty lines of LuaTeX's job
    show(name, name == "append_to_vlist_filter" or tex.nest.ptr, ...)
    return result(...)
  end, "probe")
end
for _, name in ipairs({ "pre_linebreak_filter", "post_linebreak_filter", "pre_output_filter" }) do
  trace(name, function(head)
    show("  list", outline(head), head.prev)
    return true
  end)
end
trace("hyphenate", lang.hyphenate)
trace("ligaturing", node.ligaturing)
trace("kerning", node.kerning)
trace("buildpage_filter", function() show("  page", tex.pagetotal, tex.pagegoal) end)
trace("append_to_vlist_filter", function(box, _, depth)
  return node.prepend_prevdepth(box, depth)
end)
trace("linebreak_filter", function(head)
  local lines, summary = tex.linebreak(node.copy_list(head),
    { hsize = 6000000.6, looseness = 1, linepenalty = 20.6, emergencystretch = 999999.6 })
  show("  trial", outline(lines), summary)
  return true
end)
luatexbase.add_to_callback("hpack_quality", function(incident, detail, box)
  show("hpack_quality", incident, detail, box)
end, "probe")
tex.hbadness, tex.hfuzz = 50, 0
trace("stop_run", function() end)
