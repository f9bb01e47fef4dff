-- LaTeX's font loader, whole: node mode, with colour and letter spacing.
require("luaotfload-main")
luaotfload.main()
local request = "[lmroman10-regular.otf]:mode=node;+liga;+kern;+onum;color=FF0000;letterspace=3"
local id = font.nextid(true)
font.define(id, luaotfload.define_font(request, 655360, id))
font.current(id)
