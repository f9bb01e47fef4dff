-- Japanese spacing and line-break prohibitions, as a plugin for tsbench and for LuaTeX.
-- The chunk's argument says how nodes are reached: "direct" (the default), "userdata" or "bulk".
local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or "./"

dofile(folder .. "parts.lua")(folder, ...)("japanese-spacing")
