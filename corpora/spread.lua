-- Writes the bundled texts by dealing out the sentences in sentences/, in a seeded order.
-- usage: lua5.4 spread.lua SENTENCE_FOLDER OUTPUT_FOLDER
local sentence_folder, output_folder = ...

local JAPANESE_CHARACTERS = 300
-- The last two sentences of a Japanese paragraph are chosen to fill what is left, at most this.
local CLOSING_CHARACTERS = 65

-- SplitMix64: math.random's sequence is not promised to stay the same between Lua's releases.
local state = 1
local function random_below(limit)
  state = state + 0x9E3779B97F4A7C15
  local mixed = (state ~ state >> 30) * 0xBF58476D1CE4E5B9
  mixed = (mixed ~ mixed >> 27) * 0x94D049BB133111EB
  return ((mixed ~ mixed >> 31) >> 1) % limit
end

local function shuffled(list)
  local copy = {}
  for index, item in ipairs(list) do
    local place = random_below(index) + 1
    copy[index] = copy[place]
    copy[place] = item
  end
  return copy
end

local function read_sentences(language)
  local sentences = {}
  for line in io.lines(sentence_folder .. "/" .. language .. ".txt") do
    sentences[#sentences + 1] = line
  end
  return sentences
end

local japanese, english = read_sentences("japanese"), read_sentences("english")

-- Takes from the deck two sentences that have `length` characters together.
local function closing_pair(deck, length)
  local seen = {}
  for _, sentence in ipairs(deck) do
    local partner = seen[length - utf8.len(sentence)]
    if partner then return partner .. sentence end
    seen[utf8.len(sentence)] = sentence
  end
end

local function japanese_paragraph()
  local deck, text = shuffled(japanese), ""
  while JAPANESE_CHARACTERS - utf8.len(text) > CLOSING_CHARACTERS do
    text = text .. table.remove(deck)
  end
  local closing = closing_pair(deck, JAPANESE_CHARACTERS - utf8.len(text))
  return closing and text .. closing or japanese_paragraph()
end

local function english_paragraph()
  return table.concat(shuffled(english), " ", 1, 2 + random_below(16))
end

local function mixed_paragraph()
  local parts = shuffled(japanese)
  for place, sentence in ipairs(table.move(shuffled(english), 1, 2, 1, {})) do
    table.insert(parts, 3 * place, sentence)
  end
  return table.concat(parts, "", 1, 7 + random_below(4))
end

local function write_text(name, paragraph_count, make_paragraph)
  local file = assert(io.open(output_folder .. "/" .. name, "wb"))
  for _ = 1, paragraph_count do assert(file:write(make_paragraph(), "\n")) end
  assert(file:close())
end

write_text("japanese.txt", 1000, japanese_paragraph)
write_text("english.txt", 1000, english_paragraph)
write_text("mixed.txt", 60, mixed_paragraph)
