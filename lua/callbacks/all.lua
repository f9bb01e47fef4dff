-- Hyphenation, ligatures, kerns and Japanese spacing, all in Lua, for tsbench and for LuaTeX.
-- The chunk's argument says how nodes are reached: "direct" (the default), "userdata" or "bulk".
local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or "./"
local part = dofile(folder .. "parts.lua")(folder, ...)

local enter = part("nodes").enter
for _, pass in ipairs { { "hyphenate", "hyphenation" }, { "ligaturing", "ligatures" },
                        { "kerning", "kerns" } } do
  local work = part(pass[2])
  luatexbase.add_to_callback(pass[1], function(head) work(enter(head)) end, "tsbench." .. pass[2])
end
part("japanese-spacing")
