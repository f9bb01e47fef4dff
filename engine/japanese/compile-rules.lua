-- Compiles japanese-rules.tsv into C tables. usage: lua5.4 compile-rules.lua RULES.tsv OUT.inc
local FIRST_TABLE_JOINT = 6 -- JOINT_FIRST_OF_TABLE

local rows = setmetatable({}, { __index = function(all, kind)
  all[kind] = {}
  return all[kind]
end })
for line in io.lines(arg[1]) do
  local fields = {}
  for field in line:gmatch("[^\t]+") do fields[#fields + 1] = field end
  table.insert(rows[table.remove(fields, 1)], fields)
end

local out = assert(io.open(arg[2], "w"))
local function emit(declaration, items)
  out:write(declaration, " = {\n  ", table.concat(items, ",\n  "), "\n};\n")
end

local function map(list, format)
  local items = {}
  for index, item in ipairs(list) do items[index] = format(item) end
  return items
end

local traits = {}
local function set(character, name, value)
  traits[character] = traits[character] or { before = 0, after = 0, class = 0, punctuation = 0 }
  traits[character][name] = value
end
for index, row in ipairs(rows.class) do
  for _, character in utf8.codes(row[3] or "") do set(character, "class", index - 1) end
end
for _, side in ipairs { "before", "after" } do
  for _, row in ipairs(rows[side]) do
    for _, character in utf8.codes(row[2]) do set(character, side, row[1]) end
  end
end
for _, row in ipairs(rows.punctuation) do
  for character = tonumber(row[1], 16), tonumber(row[2], 16) do set(character, "punctuation", 1) end
end

-- Returns the place of `text` in `list`, counted from 0, and adds it if it is new.
local function intern(list, text)
  if not list[text] then
    list[text] = #list
    list[#list + 1] = text
  end
  return list[text]
end

local rules, by_character = {}, {}
intern(rules, "{0, 0, 0, 0}")
for character = 0, 0xFFFF do
  local t = traits[character]
  if t then
    local fields = ("{%d, %d, %d, %d}"):format(t.before, t.after, t.class, t.punctuation)
    local rule = intern(rules, fields)
    by_character[#by_character + 1] = ("[0x%X] = %d"):format(character, rule)
  end
end

local table_glues = {}
local NAMED_JOINTS = { K = "JOINT_KANJI_SKIP", ["-"] = "JOINT_NONE" }
local function joint(cell)
  if NAMED_JOINTS[cell] then return NAMED_JOINTS[cell] end
  return FIRST_TABLE_JOINT + intern(table_glues, ("{%d, %d, 0, 0}"):format(cell:match("(.*)/(.*)")))
end
local joints = map(rows.glue, function(row)
  return "{" .. table.concat(map({ table.unpack(row, 2) }, joint), ", ") .. "}"
end)
local glues = map(rows.skip, function(row)
  local name = row[1] == "kanjiskip" and "JOINT_KANJI_SKIP" or "JOINT_X_KANJI_SKIP"
  return ("[%s] = {%d, 0, %d, %d}"):format(name, row[2], row[3], row[4])
end)
glues[#glues + 1] = "[JOINT_FIRST_OF_TABLE] = " .. table.concat(table_glues, ", ")

emit("const JapaneseRule japanese_rules[]", rules)
emit("const JapaneseGlue japanese_glues[JOINT_LIMIT]", glues)
emit("const uint8_t japanese_joints[CLASS_COUNT][CLASS_COUNT]", joints)
emit("const int32_t japanese_widow_penalty", { rows.widow[1][1] })
emit("const uint32_t japanese_widow_length", { rows.widow[1][2] })
emit("static const uint8_t class_widths[CLASS_COUNT]",
     map(rows.class, function(row) return row[2] end))
emit("static const Range cjk_ranges[]",
     map(rows.cjk, function(row) return ("{0x%s, 0x%s}"):format(row[1], row[2]) end))
emit("static const uint8_t bmp_rules[0x10000]", by_character)
assert(out:close())
