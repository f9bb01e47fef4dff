-- Lua's patterns over UTF-8, for unicode.utf8.
--
-- Each character beyond ASCII is given a byte of its own from 128 up, for one text and pattern. The
-- pattern's classes and ranges are spelt out as sets of those bytes, and Lua's matcher does the rest.
local internal = ...

local WIDE = "[\194-\244][\128-\191]+"
local CATEGORIES = { a = "^L", l = "^Ll", u = "^Lu", d = "^Nd", w = "^[LN]", s = "^Z", p = "^P",
  c = "^Cc", x = "^$", g = "^[^CZ]", z = "^$" }
local ASCII_PUNCTUATION = "!\"#%%&'()*,%-./:;?@%[\\%]_{}"

local Alphabet = {}
Alphabet.__index = Alphabet

local function new_alphabet() return setmetatable({ bytes = {}, characters = {}, size = 0 }, Alphabet) end

function Alphabet:narrow(text)
  return (text:gsub(WIDE, function(character)
    if not self.bytes[character] then
      if self.size == 128 then
        internal.fail("unicode.utf8: over 128 different non-ASCII characters are not supported by tsbench")
      end
      local byte = string.char(128 + self.size)
      self.bytes[character], self.characters[byte], self.size = byte, character, self.size + 1
    end
    return self.bytes[character]
  end))
end

function Alphabet:widen(text) return (text:gsub("[\128-\255]", self.characters)) end

function Alphabet:code(byte)
  local character = self.characters[byte]
  return character and utf8.len(character) and utf8.codepoint(character) or byte:byte()
end

-- The members of a set: those of the alphabet's bytes whose code points pass `test`.
function Alphabet:members(test)
  local members = ""
  for byte in pairs(self.characters) do
    if test(self:code(byte)) then members = members .. byte end
  end
  return members
end

-- The members of %a or the like; nil for an escaped character.
function Alphabet:class(letter)
  local wanted = CATEGORIES[letter:lower()]
  if not wanted then return nil end
  local members = self:members(function(code) return internal.category(code):find(wanted) end)
  local set = (wanted == "^P" and ASCII_PUNCTUATION or "%" .. letter:lower()) .. members
  if letter == letter:lower() then return set end
  local others = ""
  for code = 0, 255 do
    local byte = string.char(code)
    if not byte:find("[" .. set .. "]") then others = others .. byte:gsub("%p", "%%%0") end
  end
  return others
end

function Alphabet:range(first, last)
  local low, high = self:code(first), self:code(last)
  local ascii = low < 128 and first .. "-" .. string.char(math.min(high, 127)) or ""
  return ascii .. self:members(function(code) return code >= low and code <= high end)
end

-- Translates the set that starts at `at`, and says where the pattern goes on.
function Alphabet:set(pattern, at)
  local opening = pattern:match("^%[%^?", at)
  local members = ""
  at = at + #opening
  repeat
    local first, dash, last = pattern:match("^(.)(%-?)(.?)", at)
    if not first then internal.fail("malformed pattern (missing ']')") end
    if first == "%" then
      local letter = pattern:sub(at + 1, at + 1)
      members, at = members .. (self:class(letter) or "%" .. letter), at + 2
    elseif dash == "-" and last ~= "]" and last ~= "" then
      members, at = members .. self:range(first, last), at + 3
    else
      members, at = members .. first:gsub("%p", "%%%0"), at + 1
    end
  until pattern:sub(at, at) == "]"
  return opening .. (members == "" and "b-a" or members) .. "]", at + 1
end

function Alphabet:translate(pattern)
  local parts, at = {}, 1
  while at <= #pattern do
    local part = pattern:match("^%%b..", at) or pattern:match("^%%?.", at)
    if part == "[" then
      part, at = self:set(pattern, at)
    else
      local class = #part == 2 and self:class(part:sub(2))
      part, at = class and "[" .. class .. "]" or part, at + #part
    end
    parts[#parts + 1] = part
  end
  return table.concat(parts)
end

-- Returns the narrow text and pattern, and a function that turns results back.
local function prepare(text, pattern)
  local alphabet = new_alphabet()
  local narrow = alphabet:narrow(text)
  local function restore(value, ...)
    if type(value) == "number" then value = #alphabet:widen(narrow:sub(1, value - 1)) + 1
    elseif value then value = alphabet:widen(value) end
    if select("#", ...) == 0 then return value end
    return value, restore(...)
  end
  return narrow, alphabet:translate(alphabet:narrow(pattern)), restore, alphabet
end

local function narrow_start(text, start)
  return start and #text:sub(1, start == 0 and 0 or start - 1):gsub(WIDE, ".") + 1
end

local matcher = {}

function matcher.match(text, pattern, start)
  local narrow, translated, restore = prepare(text, pattern)
  return restore(narrow:match(translated, narrow_start(text, start)))
end

function matcher.find(text, pattern, start, plain)
  if plain then return text:find(pattern, start, true) end
  local narrow, translated, restore = prepare(text, pattern)
  local found = { narrow:find(translated, narrow_start(text, start)) }
  if not found[1] then return nil end
  found[2] = found[2] + 1
  found = { restore(table.unpack(found)) }
  found[2] = found[2] - 1
  return table.unpack(found)
end

function matcher.gmatch(text, pattern)
  local narrow, translated, restore = prepare(text, pattern)
  local next_match = narrow:gmatch(translated)
  return function() return restore(next_match()) end
end

function matcher.gsub(text, pattern, replacement, limit)
  local narrow, translated, restore, alphabet = prepare(text, pattern)
  local function replace(...)
    local value
    if type(replacement) == "table" then value = replacement[restore((...))]
    else value = replacement(restore(...)) end
    return type(value) == "string" and alphabet:narrow(value) or value
  end
  local is_text = type(replacement) == "string" or type(replacement) == "number"
  local result, count = narrow:gsub(translated, is_text and alphabet:narrow(tostring(replacement)) or replace, limit)
  return alphabet:widen(result), count
end

return matcher
