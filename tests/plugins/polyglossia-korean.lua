-- Korean line breaking, which also puts penalties and glue around Western punctuation.
nodes = { simple_font_handler = function(head) return head end } -- from luaotfload
tex.setattribute("global", luatexbase.new_attribute("xpg@attr@korean"), 1)
luatexbase.new_attribute("xpg@attr@autojosa")
require("polyglossia-korean")
