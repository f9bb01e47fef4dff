-- The `unicode` library: lua/api/unicode.c's functions, and some of those of `string`.
local internal, unicode = ...

local library = internal.unicode
library.dump, library.format, library.rep = string.dump, string.format, string.rep
library.gfind = library.gmatch

unicode.utf8, unicode.ascii = library, string
for name in ("latin1 grapheme"):gmatch("%S+") do
  unicode[name] = {}
  internal.complete(unicode[name], "unicode." .. name)
end
