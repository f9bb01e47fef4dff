-- The `unicode` library: string functions for UTF-8. As in LuaTeX, `len`, `sub` and `byte` count
-- characters, while the positions that `find` and its kin take and give are in bytes.
local internal, unicode = ...

local CHARACTER = "[\0-\127\192-\255][\128-\191]*"
local codepoint, utf8_char, utf8_len, offset = utf8.codepoint, utf8.char, utf8.len, utf8.offset
local library = { char = utf8_char, dump = string.dump, format = string.format, rep = string.rep }

function library.len(text)
  return utf8_len(text) or select(2, string.gsub(text, "[^\128-\191]", ""))
end

function library.sub(text, first, last)
  local length = library.len(text)
  last = last or -1
  first = math.max(first < 0 and length + first + 1 or first, 1)
  last = math.min(last < 0 and length + last + 1 or last, length)
  if first > last then return "" end
  return string.sub(text, offset(text, first), offset(text, last + 1) - 1)
end

function library.byte(text, first, last)
  local part = library.sub(text, first or 1, last or first or 1)
  if utf8_len(part) then return codepoint(part, 1, -1) end
  return part:byte(1, -1)
end

function library.reverse(text)
  return (string.gsub(text, CHARACTER, string.reverse):reverse())
end

for name, convert in pairs({ lower = internal.lower_case, upper = internal.upper_case }) do
  local converted = setmetatable({}, {
    __index = function(known, character)
      known[character] = utf8_len(character) == 1 and utf8_char(convert(codepoint(character)))
      return known[character]
    end,
  })
  library[name] = function(text)
    return (string.gsub(string[name](text), "[\192-\255][\128-\191]*", converted))
  end
end

-- Text and patterns in ASCII, which most are, need only Lua's own matcher.
local matcher
for _, name in ipairs({ "find", "match", "gmatch", "gsub" }) do
  local plain, find = string[name], string.find
  library[name] = function(text, pattern, ...)
    if not find(text, "[\128-\255]") and not find(pattern, "[\128-\255]") and not find(pattern, "%%[pP]") then
      return plain(text, pattern, ...)
    end
    matcher = matcher or internal.run("patterns")
    return matcher[name](tostring(text), tostring(pattern), ...)
  end
end
library.gfind = library.gmatch

unicode.utf8, unicode.ascii = library, string
for _, name in ipairs({ "latin1", "grapheme" }) do
  unicode[name] = {}
  for key in pairs(library) do
    unicode[name][key] = internal.unsupported("unicode." .. name .. "." .. key)
  end
end
