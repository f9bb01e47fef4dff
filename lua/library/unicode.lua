-- The `unicode` library: lua/api/unicode.c's functions, and those that are made of them.
local internal, unicode = ...

local library = internal.unicode
local find, sub = library.find, string.sub
library.dump, library.format, library.rep = string.dump, string.format, string.rep

function library.reverse(text)
  return (string.gsub(text, utf8.charpattern, string.reverse):reverse())
end

-- Iterates over the matches: their first and last bytes, then the captures or the whole match.
local function matches(text, pattern)
  local at = 1
  local function advance(first, last, ...)
    if not first then
      at = math.huge
      return nil
    end
    at = last >= first and last + 1 or string.find(text, "[^\128-\191]", first + 1) or first + 1
    if ... == nil then return first, last, sub(text, first, last) end
    return first, last, ...
  end
  return function()
    if at <= #text + 1 then return advance(find(text, pattern, at)) end
  end
end

function library.gmatch(text, pattern)
  local next_match = matches(tostring(text), (string.gsub(pattern, "^%^", "%%^")))
  local function captures(_, _, ...) return ... end
  return function() return captures(next_match()) end
end
library.gfind = library.gmatch

local function replacement_of(replacement, whole, ...)
  if type(replacement) == "function" then return replacement(...) end
  if type(replacement) == "table" then return replacement[...] end
  local captures = { [0] = whole, ... }
  return (string.gsub(replacement, "%%(.)", function(mark)
    if not mark:find("%d") then return mark end
    return captures[tonumber(mark)] or internal.fail("invalid capture index in replacement string")
  end))
end

function library.gsub(text, pattern, replacement, limit)
  text = tostring(text)
  local parts, done, count = {}, 0, 0
  local function replace(first, last, ...)
    if not first then return false end
    local whole = sub(text, first, last)
    parts[#parts + 1] = sub(text, done + 1, first - 1)
    parts[#parts + 1] = replacement_of(replacement, whole, ...) or whole
    done, count = last, count + 1
    return sub(pattern, 1, 1) ~= "^"
  end
  local next_match = matches(text, pattern)
  repeat until count >= (limit or math.huge) or not replace(next_match())
  return table.concat(parts) .. sub(text, done + 1), count
end

unicode.utf8, unicode.ascii = library, string
for _, name in ipairs({ "latin1", "grapheme" }) do
  unicode[name] = {}
  for key in pairs(library) do
    unicode[name][key] = internal.unsupported("unicode." .. name .. "." .. key)
  end
end
