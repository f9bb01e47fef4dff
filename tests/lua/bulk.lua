-- Runs the bulk API and its pure-Lua twin on copies of each paragraph: they must agree with each
-- other and with node.direct. The paragraph then gets the same changes, for verify to compare.
local direct = node.direct
local bulk = require("tsbench-bulk")
local twin = dofile("lua/bulk/tsbench-bulk.lua")

local FIELDS = { "id", "subtype", "char", "font", "width", "kern", "yoffset", "colour", 9 }
local kern, penalty = direct.new("kern", 1), direct.new("penalty")
direct.setkern(kern, 1000)
direct.setlink(kern, penalty)

local function change(api, head)
  local characters, count = api.read(head, "char")
  local offsets, marks, templates = {}, {}, { penalty, [count + 1] = kern, [count + 2] = kern }
  for index, character in ipairs(characters) do
    offsets[index] = character and character % 5 * 1000
    marks[index] = index % 3 == 0 and index
    if character == 0x65 then templates[index] = kern end
  end
  api.write(head, "yoffset", offsets)
  api.write(head, 9, marks)
  return api.insert(head, templates)
end

local function assert_keys(api, head)
  local keys = api.read(head, "key")
  for index, n in ipairs(api.read(head, "node")) do
    local id, detail, font_id = api.split_key(keys[index])
    local character = direct.is_glyph(n)
    assert(id == direct.getid(n) and detail == (character or direct.getsubtype(n)))
    assert(font_id == (character and direct.getfont(n) or nil))
  end
end

local function assert_same(first, second)
  assert_keys(bulk, first)
  assert_keys(twin, second)
  for _, field in ipairs(FIELDS) do
    local values, count = bulk.read(first, field, { "stale" })
    local twin_values, twin_count = twin.read(second, field)
    assert(count == twin_count and count == direct.length(first))
    for index, n in ipairs(bulk.read(first, "node")) do
      assert(values[index] == twin_values[index], field)
      assert(values[index] == (direct.getfield(n, field) or false), field)
    end
  end
end

luatexbase.add_to_callback("pre_linebreak_filter", function(list)
  local head = direct.todirect(list)
  local first, second = change(bulk, direct.copy_list(head)), change(twin, direct.copy_list(head))
  assert(direct.length(first) >= direct.length(head) + 3)
  assert(direct.getid(first) == node.id("penalty"))
  assert_same(first, second)
  direct.flush_list(first)
  direct.flush_list(second)
  direct.setlink(head, change(bulk, direct.getnext(head)))
  return true
end, "bulk")

for _, api in ipairs { bulk, twin } do
  assert(select(2, api.read(nil, "id")) == 0 and api.insert(nil, {}) == nil)
  local pair = api.insert(nil, { kern })
  assert(direct.length(pair) == 2)
  assert(not pcall(api.write, pair, "char", { 65 }))
  assert(not pcall(api.write, pair, "next", {}))
  direct.flush_list(pair)
end
