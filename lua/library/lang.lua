-- The `lang` library. A language is an object whose methods are the library's functions.
local internal, lang = ...

local ids = setmetatable({}, { __mode = "k" })
local LANGUAGE = { __index = lang, __name = "luatex.lang" }

local function id_of(language)
  return ids[language] or internal.fail("a language from lang.new was expected")
end

function lang.new(id)
  local language = setmetatable({}, LANGUAGE)
  ids[language] = internal.create_language(id)
  return language
end

lang.id = id_of

for name, change in pairs({ patterns = internal.patterns, hyphenation = internal.exceptions }) do
  lang[name] = function(language, text)
    if name == "hyphenation" and type(text) == "string" and text:find("{", 1, true) then
      internal.limit("an exception with {pre}{post}{replace}")
    end
    local list = change(id_of(language), text)
    return list ~= "" and list or nil
  end
  lang["clear_" .. name] = function(language) change(id_of(language), false) end
end

-- In the order of LanguageValue.
local VALUES = { "prehyphenchar", "posthyphenchar", "preexhyphenchar", "postexhyphenchar",
  "hyphenationmin" }
for index, name in ipairs(VALUES) do
  lang[name] = function(language, value)
    return internal.language_value(id_of(language), index - 1, value)
  end
end

function lang.gethjcode(language, character) return internal.hjcode(id_of(language), character) end

function lang.sethjcode(language, character, code)
  internal.hjcode(id_of(language), character, code or character)
end

-- An exception's word without its breaks, in the letters that patterns know.
function lang.clean(first, second)
  return internal.clean_word(second and id_of(first) or tex.language, second or first)
end
