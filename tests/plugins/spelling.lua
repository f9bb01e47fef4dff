-- Tags each word with two whatsits.
dofile(kpse.find_file("spelling-main.lua", "lua"))
local marking = PKG_spelling.stage[2]
marking.enable_text_tagging()
