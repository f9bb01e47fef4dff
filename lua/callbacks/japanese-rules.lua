-- Reads japanese-rules.tsv, whose comments say what each row means.
local part, _, folder = ...
local memo, fonts = part("memo"), part("fonts")

local IDEOGRAPHIC_COMMA = 0x3001
local LAST_OF_UNICODE = 0x10FFFF

local rows = memo(function() return {} end)
for line in io.lines(folder .. "japanese-rules.tsv") do
  local fields = {}
  for field in line:gmatch("[^\t]+") do fields[#fields + 1] = field end
  table.insert(rows[table.remove(fields, 1)], fields)
end

local function membership(kind)
  local firsts, lasts = {}, {}
  for index, row in ipairs(rows[kind]) do
    firsts[index], lasts[index] = tonumber(row[1], 16), tonumber(row[2], 16)
  end
  return function(character)
    for index = 1, #firsts do
      if character <= lasts[index] and character >= firsts[index] then return true end
    end
    return false
  end
end

local rules = {
  OTHER = 1,  -- the first class
  class = {}, -- by character, unless it is OTHER
  width = {}, -- by class, in quarters of an em
  names = {}, -- by class
  glue = {},  -- by left and right class: "K", false, or natural and shrink in quarters
  skips = {},
  before = {},
  after = {},
  widow_penalty = tonumber(rows.widow[1][1]),
  widow_length = tonumber(rows.widow[1][2]),
  is_punctuation = membership("punctuation"),
}

for class, row in ipairs(rows.class) do
  rules.names[class], rules.width[class] = row[1], tonumber(row[2])
  for _, character in utf8.codes(row[3] or "") do rules.class[character] = class end
end
for left, row in ipairs(rows.glue) do
  rules.glue[left] = {}
  for right = 1, #row - 1 do
    local natural, shrink = row[right + 1]:match("(%d+)/(%d+)")
    rules.glue[left][right] = natural and { natural = tonumber(natural), shrink = tonumber(shrink) }
      or row[right + 1] == "K" and "K"
  end
end
for _, row in ipairs(rows.skip) do
  rules.skips[row[1]] =
    { natural = tonumber(row[2]), stretch_sp = tonumber(row[3]), shrink_sp = tonumber(row[4]) }
end
for _, side in ipairs { "before", "after" } do
  for _, row in ipairs(rows[side]) do
    for _, character in utf8.codes(row[2]) do rules[side][character] = tonumber(row[1]) end
  end
end

local is_cjk = membership("cjk")

-- Quotes, dashes and glyphs that have no code point are Japanese in a Japanese font.
function rules.is_japanese(font_id, character)
  if is_cjk(character) then return true end
  return (rules.class[character] ~= nil or character > LAST_OF_UNICODE)
    and fonts.character(font_id, IDEOGRAPHIC_COMMA) ~= nil
end

return rules
