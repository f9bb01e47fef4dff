-- Registers the filter that puts penalties and glue between Japanese characters.
local part, style = ...
local nodes, joints, rules = part("nodes"), part("japanese-joints"), part("japanese-rules")

local HLIST, DISC, KERN = node.id("hlist"), node.id("disc"), node.id("kern")
local INDENT, FONT_KERN, AUTOMATIC = 3, 0, 2
local IDEOGRAPHIC_SPACE = 0x3000
local NONE, START, DISCRETIONARY = joints.NONE, joints.START, joints.DISCRETIONARY
local sides, widows, widow_length = joints.sides, joints.widows, rules.widow_length

local getnext, getsubtype, is_glyph = nodes.getnext, nodes.getsubtype, nodes.is_glyph
local copy, free, insert_after = nodes.copy, nodes.free, nodes.insert_after
local setlink, setattributelist = nodes.setlink, nodes.setattributelist

local function side_of_other(id, subtype)
  if id == DISC then return DISCRETIONARY end
  return id == HLIST and subtype == INDENT and START or NONE
end

local function side_of(n)
  local character, font_or_id = is_glyph(n)
  if character then return sides[font_or_id][character] end
  return side_of_other(font_or_id, font_or_id == HLIST and getsubtype(n))
end

local function remove_after(before)
  local removed = getnext(before)
  setlink(before, getnext(removed))
  free(removed)
end

-- Puts a joint after `before`, with the attributes of `model`.
local function insert_joint(head, before, joint, model)
  for index = 1, #joint do
    local new = copy(joint[index])
    setattributelist(new, model)
    insert_after(head, before, new)
    before = new
  end
end

-- `head` is no character, so it stays the head.
local function space_node_by_node(head)
  local before, left = head, side_of(head)
  local count, widow_before, widow_left, widow = 0, nil, nil, nil
  local current = getnext(head)
  while current do
    local character, font_id = is_glyph(current)
    local right = character and sides[font_id][character] or side_of(current)
    local joint = left[right]
    if joint and not joint[2] then -- a lone glue, nearly always, which is worth no call
      local new = copy(joint[1])
      setattributelist(new, current)
      insert_after(head, before, new)
    elseif joint then
      insert_joint(head, before, joint, current)
    end
    if right.may_widow then
      count, widow_before, widow_left, widow = count + 1, before, left, current
    elseif right.is_japanese then
      count = count + 1
    end
    before, left = current, right
    current = getnext(current)
  end
  if left[NONE] then insert_joint(head, before, left[NONE], before) end
  if widow and count > widow_length and widow_left ~= NONE then
    while getnext(widow_before) ~= widow do remove_after(widow_before) end
    insert_joint(head, widow_before, widows[widow_left][side_of(widow)], widow)
  end
end

local function make_bulk_spacer(bulk)
  local memo = part("memo")
  -- Sides get numbers here, as Lua finds a small integer in a table fastest.
  local numbered = {}
  local number_of = memo(function(side)
    numbered[#numbered + 1] = side
    return #numbered
  end)
  local numbers_by_key = memo(function(key)
    local id, subtype_or_character, font_id = bulk.split_key(key)
    return number_of[font_id and sides[font_id][subtype_or_character]
                     or side_of_other(id, subtype_or_character)]
  end)
  -- By the numbers of two sides: the head of their joint's list, or false. A row is filled without
  -- gaps, which keeps it an array.
  local rows = memo(function(left)
    return setmetatable({}, { __index = function(row, wanted)
      for right = #row + 1, wanted do
        local joint = numbered[left][numbered[right]]
        row[right] = joint and joint[1]
      end
      return row[wanted]
    end })
  end)
  local all_keys, all_templates = {}, {}

  local function side_at(index) return numbered[numbers_by_key[all_keys[index]]] end

  local function place_widow(last)
    local count, widow = 0, nil
    for index = last, 2, -1 do
      local side = side_at(index)
      if side.is_japanese then count = count + 1 end
      widow = widow or side.may_widow and index
      if widow and count > widow_length then
        local left = side_at(widow - 1)
        if left ~= NONE then all_templates[widow] = widows[left][side_at(widow)][1] end
        return
      end
    end
  end

  return function(head)
    local keys, count = bulk.read(head, "key", all_keys)
    local numbers, rows_by_number, templates = numbers_by_key, rows, all_templates
    local row = rows[numbers[keys[1]]]
    templates[1] = false
    for index = 2, count do
      local right = numbers[keys[index]]
      templates[index] = row[right]
      row = rows_by_number[right]
    end
    templates[count + 1] = row[number_of[NONE]]
    place_widow(count)
    bulk.insert(head, templates)
  end
end

local function flatten_after(before)
  local disc = getnext(before)
  local pre, post, replace = nodes.getdisc(disc)
  nodes.setdisc(disc, pre, post, nil)
  remove_after(before)
  local last = replace
  while getnext(last) do last = getnext(last) end
  setlink(last, getnext(before))
  setlink(before, replace)
end

-- LuaTeX, unlike tsbench, kerns Japanese characters, puts a hyphen before one in a discretionary,
-- and keeps the space that indents a paragraph.
local function tidy(head)
  local before, left = head, side_of(head)
  while true do
    local current = getnext(before)
    if not current then return end
    local after = getnext(current)
    if left == START and is_glyph(current) == IDEOGRAPHIC_SPACE
      or nodes.getid(current) == KERN and getsubtype(current) == FONT_KERN
        and (left.is_japanese or after and side_of(after).is_japanese) then
      remove_after(before)
    elseif nodes.getid(current) == DISC and getsubtype(current) == AUTOMATIC
      and after and side_of(after).is_japanese and select(3, nodes.getdisc(current)) then
      flatten_after(before)
    else
      before, left = current, side_of(current)
    end
  end
end

local space = style == "bulk"
  and make_bulk_spacer(package.preload["tsbench-bulk"] and require("tsbench-bulk")
                       or part("tsbench-bulk"))
  or space_node_by_node
local enter, leave = nodes.enter, nodes.leave

local function space_paragraph(head) -- check: skips discretionaries
  head = enter(head)
  if not tsbench then tidy(head) end
  space(head)
  return true
end

-- A box may start with a character, so a node is put before it for the while.
local function space_box(head) -- check: skips discretionaries
  local anchor = nodes.new("penalty")
  setlink(anchor, enter(head))
  space_paragraph(leave(anchor))
  head = getnext(anchor)
  nodes.setprev(head, nil)
  free(anchor)
  return leave(head)
end

if tsbench then tsbench.replace_japanese_spacing() end
luatexbase.add_to_callback("pre_linebreak_filter", space_paragraph, "tsbench.spacing")
luatexbase.add_to_callback("hpack_filter", space_box, "tsbench.spacing")
