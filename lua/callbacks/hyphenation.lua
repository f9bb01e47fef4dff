-- Finds the words after a head node and gives them discretionaries, by LuaTeX's rules.
local part = ...
local memo, nodes, fonts = part("memo"), part("nodes"), part("fonts")
local languages, rules = part("liang"), part("japanese-rules")

local getnext, getid, getfield = nodes.getnext, nodes.getid, nodes.getfield
local getlang, getsubtype, is_glyph = nodes.getlang, nodes.getsubtype, nodes.is_glyph
local setlink, setdisc = nodes.setlink, nodes.setdisc

local DISC, GLUE = node.id("disc"), node.id("glue")
local MATH, BOUNDARY = node.id("math"), node.id("boundary")
local HYPHEN, AUTOMATIC, REGULAR = ("-"):byte(), 2, 3
local MATH_BEGIN, MATH_END, WORD_BOUNDARY = 0, 1, 3
local LONGEST_WORD = 65535

local function id_set(names)
  local set = {}
  for name in names:gmatch("%S+") do set[node.id(name)] = true end
  return set
end
local VETOES_WORD_BEFORE = id_set("disc math mark")
local IS_TRANSPARENT = id_set("hlist vlist rule dir math whatsit boundary")

-- By font and character. Japanese characters part words as glue does.
local is_japanese = memo(function(font_id)
  return memo(function(character) return rules.is_japanese(font_id, character) end)
end)

local function western_character(n)
  if not n then return false end
  local character, font_id = is_glyph(n)
  return character and not is_japanese[font_id][character] and character
end

local function glyph_like(model, character)
  if character <= 0 then return nil end
  local glyph = nodes.copy(model)
  nodes.setchar(glyph, character)
  return glyph
end

local function put_disc(before, after, subtype, penalty, model)
  local disc = nodes.new(DISC, subtype)
  nodes.setpenalty(disc, penalty)
  nodes.setattributelist(disc, model)
  setlink(before, disc)
  setlink(disc, after)
  return disc
end

-- Turns a hyphen into {-}{}{-}, or what its language has for the first two, if a character other
-- than a hyphen follows it.
local function break_at_hyphen(before, hyphen)
  local after = getnext(hyphen)
  local following = western_character(after)
  if not following or following == HYPHEN then return nil end
  local disc = put_disc(before, after, AUTOMATIC, tex.exhyphenpenalty, hyphen)
  nodes.setnext(hyphen, nil)
  nodes.setprev(hyphen, nil)
  local language = languages[getlang(hyphen)]
  setdisc(disc, glyph_like(hyphen, language.pre_exhyphen),
          glyph_like(hyphen, language.post_exhyphen), hyphen)
  return disc
end

-- Returns the last hyphen of a row, after the node before it.
local function last_hyphen(before, hyphen)
  while western_character(getnext(hyphen)) == HYPHEN do before, hyphen = hyphen, getnext(hyphen) end
  return before, hyphen
end

-- Whether the node after the current stretch of characters lets its words be hyphenated; nil
-- until it is known. Finding it for each of them would take quadratic time.
local stretch_ends_well

local function ends_well(after, language_id)
  if stretch_ends_well == nil then
    while western_character(after) and getlang(after) == language_id do after = getnext(after) end
    stretch_ends_well = not (after and VETOES_WORD_BEFORE[getid(after)])
  end
  return stretch_ends_well
end

local letters, letter_nodes = {}, {}

local function insert_breaks(language, length, left, right, is_compound)
  local word = table.concat(letters, "", 1, length)
  local breaks = language.exceptions[word]
  if breaks then
    left, right = 1, 1
  elseif is_compound then
    return
  end
  for _, count in ipairs(breaks or language.breaks(word)) do
    local before = letter_nodes[count]
    if count >= left and count <= length - right and is_glyph(before) then
      local disc = put_disc(before, getnext(before), REGULAR, tex.hyphenpenalty, before)
      setdisc(disc, glyph_like(before, language.pre_hyphen),
              glyph_like(before, language.post_hyphen), nil)
    end
  end
end

-- Takes the word that starts at `first`, and returns the node after which to search on.
local function hyphenate_word(before, first, font_id, language_id)
  local language = languages[language_id]
  local letter_of, length, is_compound = language.letter_of, 0, false
  local current = first
  while current do
    local character = is_glyph(current)
    if not character or getlang(current) ~= language_id then break end
    local letter = letter_of[character]
    if not letter then
      if character ~= HYPHEN then break end
      local disc = break_at_hyphen(before, current)
      if not disc then return (last_hyphen(before, current)) end
      current, letter, is_compound = disc, "-", true
    end
    length = length + 1
    letters[length], letter_nodes[length] = letter, current
    before, current = current, getnext(current)
  end
  local left, right = math.max(getfield(first, "left"), 1), math.max(getfield(first, "right"), 1)
  if length >= left + right and length >= language.shortest and length <= LONGEST_WORD
    and (fonts.by_id[font_id].hyphenchar or HYPHEN) >= 0 and ends_well(current, language_id) then
    insert_breaks(language, length, left, right, is_compound)
  end
  if current and is_glyph(current) and getlang(current) ~= language_id then
    stretch_ends_well = nil
  end
  return before
end

local function skip_formula(current)
  while getnext(current) do
    current = getnext(current)
    if getid(current) == MATH and getsubtype(current) == MATH_END then break end
  end
  return current
end

return function(before)
  local may_start, is_first = true, true
  local current = getnext(before)
  stretch_ends_well = nil
  while current do
    local character, font_or_id = is_glyph(current)
    if not character then
      local id = font_or_id
      may_start = id == GLUE or is_first or may_start and IS_TRANSPARENT[id]
        or id == BOUNDARY and getsubtype(current) == WORD_BOUNDARY
      stretch_ends_well = nil
      if id == MATH and getsubtype(current) == MATH_BEGIN then current = skip_formula(current) end
    elseif is_japanese[font_or_id][character] then
      may_start, stretch_ends_well = true, nil
    elseif character == HYPHEN then
      -- Of several hyphens, the last breaks only if they follow a word, which leaves us on it.
      current = break_at_hyphen(before, current) or select(2, last_hyphen(before, current))
      may_start = false
    elseif may_start then
      local language_id = getlang(current)
      local letter = languages[language_id].letter_of[character]
      if letter then
        may_start = utf8.codepoint(letter) == character or getfield(current, "uchyph") > 0
        if may_start then current = hyphenate_word(before, current, font_or_id, language_id) end
      end
    end
    is_first = is_first and not character
    before, current = current, getnext(current)
  end
end
