-- Kerns across spaces, with a font from luaotfload.
-- luacheck: read globals luaotfload
require("luaotfload-main")
luaotfload.main()
local id = font.nextid(true)
font.define(id, luaotfload.define_font("[lmroman10-regular.otf]:mode=node;+liga;+kern", 655360, id))
font.current(id)
dofile((kpse.find_file("spacekern.sty"):gsub("sty$", "lua")))
