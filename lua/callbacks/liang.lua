-- Liang's algorithm over the patterns and exceptions of LuaTeX's languages.
local part = ...
local memo = part("memo")

local CACHED_WORDS = 50000
local ZERO, NINE = ("0"):byte(), ("9"):byte()
local NO_BREAKS = {}

-- Maps the letters of each pattern to the pattern. Digits are parsed only for those that match.
local function index_patterns(source)
  local by_letters, longest = {}, 0
  local next_pattern = source:gmatch("%S+")
  for letters in source:gsub("%d", ""):gmatch("%S+") do
    by_letters[letters] = next_pattern()
    if #letters > longest then longest = #letters end
  end
  return { source = source, by_letters = by_letters, longest = longest }
end

-- A pattern's digits, by the number of bytes before them.
local digits_of = memo(function(pattern)
  local digits, offset = {}, 0
  for _, byte in ipairs { pattern:byte(1, -1) } do
    if byte >= ZERO and byte <= NINE then digits[offset] = byte - ZERO else offset = offset + 1 end
  end
  return digits
end)

local function index_exceptions(source, letter_of)
  local exceptions = {}
  for spelling in source:gmatch("%S+") do
    local letters, breaks = {}, {}
    for _, character in utf8.codes(spelling) do
      if character == ("-"):byte() then
        breaks[#breaks + 1] = #letters
      else
        letters[#letters + 1] = character == ("="):byte() and "-" or letter_of[character] or ""
      end
    end
    exceptions[table.concat(letters)] = breaks
  end
  return exceptions
end

-- Works on bytes: a pattern in UTF-8 can match only at the start of a letter.
local function pattern_breaks(patterns, word)
  local text, by_letters, scores = "." .. word .. ".", patterns.by_letters, {}
  local sub, length, longest = string.sub, #word + 2, patterns.longest
  for first = 1, length do
    for last = first, math.min(length, first + longest - 1) do
      local pattern = by_letters[sub(text, first, last)]
      if pattern then
        for offset, digit in pairs(digits_of[pattern]) do
          if digit > (scores[first + offset] or 0) then scores[first + offset] = digit end
        end
      end
    end
  end
  local breaks, letters_before = {}, 0
  for position in utf8.codes(word) do
    if (scores[position + 1] or 0) % 2 == 1 then breaks[#breaks + 1] = letters_before end
    letters_before = letters_before + 1
  end
  return breaks[1] and breaks or NO_BREAKS
end

-- The usual language is indexed at start-up. A later plugin may still change its patterns.
local usual_patterns = index_patterns(lang.patterns(lang.new(tex.language)) or "")

-- By language id. A break is the number of letters before it.
return memo(function(id)
  local language = lang.new(id)
  local source = lang.patterns(language) or ""
  local patterns = source == usual_patterns.source and usual_patterns or index_patterns(source)
  local letter_of = memo(function(character)
    local code = lang.gethjcode(language, character)
    return code > 0 and utf8.char(code)
  end)
  local cache, cached = {}, 0
  local pre_exhyphen = lang.preexhyphenchar(language)

  return {
    letter_of = letter_of, -- a character's lower-case letter as a string, or false
    exceptions = index_exceptions(lang.hyphenation(language) or "", letter_of),
    shortest = lang.hyphenationmin(language),
    pre_hyphen = lang.prehyphenchar(language),
    post_hyphen = lang.posthyphenchar(language),
    pre_exhyphen = pre_exhyphen > 0 and pre_exhyphen or ("-"):byte(),
    post_exhyphen = lang.postexhyphenchar(language),
    breaks = function(word)
      if not cache[word] then
        if cached == CACHED_WORDS then cache, cached = {}, 0 end
        cache[word], cached = pattern_breaks(patterns, word), cached + 1
      end
      return cache[word]
    end,
  }
end)
