-- babel's bidi algorithm, with Latin text in right-to-left paragraphs.
local allocate = luatexbase.new_attribute
Babel = { attr_dir = allocate("dir"), attr_locale = allocate("locale"), mirroring_enabled = true }
tex.setattribute("global", Babel.attr_dir, 1)
tex.setattribute("global", Babel.attr_locale, 0)
require("babel-data-bidi.lua")
require("babel-bidi-basic.lua")
luatexbase.add_to_callback("pre_linebreak_filter", function(head) return Babel.bidi(head, true) end,
  "bidi")
