-- Loaded after the plugins: writes each line of each page as one row of Lua source.
local SUBLISTS =
  { head = true, pre = true, post = true, replace = true, components = true, leader = true }
local SKIPPED = { id = true, next = true, prev = true, attr = true, list = true }
local UNSET, SPACE = -0x7FFFFFFF, 13

local rows, page = {}, 0

local function literal(value) return (("%q"):format(value):gsub("\n", "n")) end

local function attributes_source(n)
  local parts = {}
  for entry in node.traverse(n.attr and n.attr.next) do
    if entry.value ~= UNSET then
      parts[#parts + 1] = ("[%d]=%d"):format(entry.number, entry.value)
    end
  end
  return "attributes={" .. table.concat(parts, ",") .. "}"
end

local function list_source(head)
  local sources = {}
  for n in node.traverse(head) do
    local parts = { "id=" .. literal(node.type(n.id)), attributes_source(n) }
    for _, field in pairs(node.fields(n.id, n.subtype)) do
      local value = not SKIPPED[field] and n[field]
      if SUBLISTS[field] then
        parts[#parts + 1] = field .. "=" .. list_source(value)
      elseif type(value) == "number" or type(value) == "string" then
        parts[#parts + 1] = field .. "=" .. literal(value)
      end
    end
    sources[#sources + 1] = "{" .. table.concat(parts, ",") .. "}"
  end
  return "{" .. table.concat(sources, ",") .. "}"
end

local function spell(head, parts)
  for n in node.traverse(head) do
    local kind = node.type(n.id)
    local inside = n.components or n.replace or n.head
    if inside then
      spell(inside, parts)
    elseif kind == "glyph" then
      parts[#parts + 1] = utf8.char(n.char <= 0x10FFFF and n.char or 0xFFFD)
    elseif kind == "glue" and n.subtype == SPACE then
      parts[#parts + 1] = " "
    end
  end
  return parts
end

luatexbase.add_to_callback("pre_output_filter", function(head)
  page = page + 1
  for line in node.traverse_id(node.id("hlist"), head) do
    rows[#rows + 1] = ("{text=%s,width=%d,page=%d,nodes=%s}"):format(
      literal(table.concat(spell(line.head, {}))), line.head and node.dimensions(line.head) or 0,
      page, list_source(line.head))
  end
  return true
end, "tsbench.capture")

function tsbench.captured_lines() return table.concat(rows, "\n") end
