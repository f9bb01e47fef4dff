-- Plugins see LuaTeX's libraries, and set fields in them (tex.hsize, tex.attribute[n]).
local libraries = {}
for name in ([[callback font kpse lang lfs lpeg lua luatexbase node pdf status tex texio token
               tsbench unicode]]):gmatch("%S+") do
  libraries[name] = { other_fields = true, read_only = false }
end
stds.luatex = { read_globals = libraries }

std = "lua54+luatex"
max_line_length = 100
exclude_files = { "build*/" }
files["**/*_spec.lua"] = { std = "+busted" }
-- The drivers of published plugins use those plugins' globals.
files["tests/plugins/"] = { ignore = { "11[123]", "12[12]", "14[23]" } }
