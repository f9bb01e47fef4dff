-- Writes what the libraries other than `node` answer to $PROBE_OUT. LuaTeX and tsbench must agree.
-- luacheck: read globals bit32 fio sio md5 sha2 zlib string os
local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local show = dofile(here .. "show.lua")

local function sorted(list)
  table.sort(list)
  return table.concat(list, " ")
end

-- Parameters: those that describe the job, the time or the model itself are its own.
local OWN = " day month year time jobname luatexbanner inputlineno output pagewidth pageheight \z
  language lastnodetype normaldeviate randomseed "
for _, group in ipairs(dofile(here .. "../../lua/library/support.lua")) do
  local words = group[1] == "tex parameters" and group.works .. " " .. group.refused
  for _, ignored in ipairs(words and group.ignored or {}) do words = words .. " " .. ignored[1] end
  for name in (words or ""):gmatch("(%a+)%S*") do
    if not OWN:find(" " .. name .. " ") then show(name, tex[name], tex.get(name, true)) end
  end
end
tex.mathsurround, tex.tracingonline, tex.hoffset, tex.pxdimen = "2pt", 2.5, 0, 2 * 65536
tex.setglue("abovedisplayskip", 1, 2, 3, 1, 0)
tex.set("no_parameter", 1)
show("set", tex.dimen.mathsurround, tex.count.tracingonline, tex.sp("3px"), tex.no_parameter,
  (pcall(tex.set, "tolerance", "9")), tex.getglue("abovedisplayskip"))

local function show_last(place)
  show(place, tex.lastpenalty, tex.lastkern, node.getglue(tex.lastskip))
end
for _, kind in ipairs({ "glue", "kern", "penalty" }) do
  local item = node.new(kind)
  item[kind == "glue" and "stretch" or kind] = 77
  node.write(item)
  show_last(kind)
  node.free(node.last_node())
end

-- Arithmetic and codes.
for length in ([[1 true pt|.pt|1mu|"Apt|'17pt|- -1.5sp| 1pt |1.5 ex|1,5nd|2nc|-.33333em|1truein|1PT|
  1e2pt|1fil|1pt x|1trueem||16383.99999pt|16384pt]]):gsub("\n *", ""):gmatch("[^|]*") do
  local done, value = pcall(tex.sp, length)
  show(length, done and value)
end
show("arithmetic", tex.scale({ 10.6, a = "x" }, 0.5), tex.scale("x", 2), tex.number(-37),
  tex.romannumeral(3999), tex.badness(9000000, 8000000), tex.badness(1, 0), tex.round(-2.5))
for _, seed in ipairs({ 7, -123456789, 0x7FFFFFF0 }) do
  tex.init_rand(seed)
  for _ = 1, 40 do
    show("random", tex.uniform_rand(-1000), tex.normal_rand(), tex.uniformdeviate(100),
      tex.lua_math_random(), tex.lua_math_random(3, 9))
  end
end
for code = 0, 0x17F do show("codes", code, tex.catcode[code], tex.lccode[code]) end
tex.setlccode(0x2000, 0x2001, 0x2002)
tex.setuccode(0x2003, 0x2004, 0x2005)
show("cases", tex.lccode[0x2000], tex.uccode[0x2000], tex.lccode[0x2003], tex.uccode[0x2003])

-- Tokens.
show("commands", token.commands(), token.command_id("lua_call"), token.command_id("none"))
show("primitives", sorted(tex.primitives()), sorted(tex.extraprimitives("etex", "core")))
local function show_token(made)
  show("token", made.csname, made.cmdname, made.command, made.mode, made.index, made.expandable,
    made.protected, made.active)
end
local primitives = tex.primitives()
table.sort(primitives)
for _, name in ipairs(primitives) do
  show(name, token.is_defined(name))
  if token.is_defined(name) then show_token(token.create(name)) end
end
tex.enableprimitives("my", { "hsize" })
token.set_char("letter", 65)
token.set_lua("guarded", 5, "protected")
token.set_lua("open", 6)
token.set_macro("words", "a b")
for _, name in ipairs({ "myhsize", "letter", "guarded", "open", 65, 49, 123 }) do
  show_token(token.create(name))
end
show("defined", token.is_defined("nonesuch"), token.create("nonesuch").cmdname,
  token.get_macro("words"), token.get_macro("relax"), token.create(65) == token.new(65, 11))

-- Fonts.
local function define(extra)
  local data = { name = "test", designsize = 500000, parameters = { 1, 2.6, quad = 9 },
    characters = { [65] = { width = 1.6, italic = 3, kerns = { [66] = -5 } },
      [66] = { width = 7, ligatures = { [65] = { char = 66 } } } } }
  for key, value in pairs(extra) do data[key] = value end
  return font.define(data), data
end
local id, data = define({})
local copy = font.getcopy(id)
show("defined", font.getfont(id) == data, font.fonts[id] == data, copy.size, copy.parameters,
  copy.characters[65].width, copy.characters[65].italic, copy.characters[65].kerns,
  copy.characters[66].ligatures, font.max() == id, font.frozen(id), font.frozen(id + 1))
font.addcharacters(id, { characters = { [65] = { width = 4 } } })
show("replaced", next(font.getcopy(id).characters[65].kerns or {}))
id, data = define({ cache = "no", slant = 200, type = "virtual", fonts = { { id = 0 } } })
show("uncached", font.getfont(id) == data, font.getfont(id).slant, font.getfont(id + 1),
  font.getfont(0), (pcall(font.define, id + 9, data)), font.nextid(true) == font.max())
tex.definefont("mine", id)
show("ids", font.id("mine") == id, font.id("nullfont"), font.id("relax"), font.id("nonesuch"),
  font.id("tenrm") > 0, tex.fontname(0))
for _, characters in ipairs({ font.getfont(font.current()).characters,
  font.fonts[font.current()].characters }) do
  local seen = {}
  for code, character in next, characters do seen[code] = character.width end
  show("next", seen[65], seen[0x20AC])
end

-- Files.
show("kpse", kpse.find_file("plain"), kpse.find_file("cmr10", "tfm", true),
  kpse.find_file("lmroman10-regular", "opentype fonts"), kpse.find_file("no-such-file.tex"),
  kpse.find_file("plain.bst", true, "bst"), kpse.var_value("TEXMFDIST"), kpse.var_value("NO_SUCH"),
  kpse.expand_braces("{a,b}c"), kpse.expand_var("$TEXMFDIST/x"), kpse.show_path("afm"),
  kpse.version())
show("lookup", kpse.lookup("cmr10.tfm"), kpse.lookup("cmr10", { format = "tfm" }),
  kpse.lookup("cmr10.tfm", { path = "$TEXMFDIST/fonts/tfm//" }),
  kpse.lookup("cmr10.tfm", { path = "/usr/bin" }))
show("lookup all", kpse.lookup("texmf.cnf", { all = true }))
show("instance", kpse.new("luatex", "lualatex"):show_path("tex"), kpse.show_path("tex"))

-- Languages, strings and bytes.
show("clean", lang.clean("Ta-B{a}{b}{c}l=e x"), lang.clean(lang.new(), "É-a"))
local bytes, file = "\255\254\1\2\3\4a\rb\r\nc", io.tmpfile()
file:write(bytes)
for _, name in ipairs({ "fixed2", "bytes", "bytetable", "cardinaltable", "integertable" }) do
  fio.setposition(file, 1)
  show(name, fio["read" .. name](file, 2, 2))
  show(name, fio.getposition(file), sio["read" .. name](bytes, 2, 2, 2))
end
show("lines", fio.skipposition(file, 1), fio.readline(file), fio.readline(file), fio.readline(file),
  fio.readline(file), fio.readcardinal1(file), sio.readcardinal2(bytes, #bytes))
for _, digest in ipairs({ md5.sum, md5.sumHEXA, sha2.digest256, sha2.digest384, sha2.digest512 }) do
  show("digest", digest(bytes:rep(20)):byte(1, -1))
end
show("zlib", zlib.crc32(0, bytes), zlib.adler32(1, bytes), zlib.compress(bytes, 9, 8, 31):byte(),
  zlib.decompress(zlib.compress(bytes, 9, 8, 31), 47) == bytes)
for _, by in ipairs({ -40, -32, -3, 0, 5, 31, 32, 40 }) do
  for _, name in ipairs({ "lshift", "rshift", "arshift", "lrotate", "rrotate" }) do
    show(name, bit32[name](0x87654321, by), bit32[name](0x12345678, by))
  end
end
show("strings", ("aé漢"):utflength(), ("aé"):bytetable(), (""):explode(), (" "):explode(),
  ("a,"):explode(","), ("aé漢"):utfvalue())
show("gsub", unicode.utf8.gsub("kůň kůň", "(.)(ů)", "%2%%%1", 1), unicode.utf8.gsub("ůa", "^.", ""),
  unicode.utf8.gsub("ůa", ".", { a = 1 }), unicode.utf8.gsub("ůa", "()a", tostring))
local hidden = "an upvalue"
lua.bytecode[1] = function() return type(hidden) end
show("bytecode", lua.getbytecode(1)(), lua.bytecode[2])
show("os", os.uname(), type(os.times().stime))

local is_first = true
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  show_last("before breaking")
  if is_first then
    -- The table sets tolerances and widths, but no other parameter.
    local lines = tex.linebreak(node.copy_list(head), { hsize = 4000000, hyphenpenalty = 10000,
      baselineskip = node.new("glue_spec") })
    show("lines", node.length(lines), (node.vpack(lines)).height)
  end
  is_first = false
  return true
end, "last")
luatexbase.add_to_callback("post_linebreak_filter", function()
  show_last("after breaking")
  return true
end, "last")
