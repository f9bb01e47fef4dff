-- A plugin for tsbench and for LuaTeX that writes a row for every node of every page to the file
-- named by $TSBENCH_PAGES. Rows that start with # say where we are, and are not compared.
local out = assert(io.open(os.getenv("TSBENCH_PAGES"), "w"))
-- Whether a discretionary stands for its replacement text alone.
local flattens = os.getenv("TSBENCH_FLATTENS") == "yes"

local direct = node.direct
local getfield, getattributelist, getnext = direct.getfield, direct.getattributelist, direct.getnext
local GLYPH, DISC, GLUE = node.id("glyph"), node.id("disc"), node.id("glue")
local WHATSIT, USER_DEFINED = node.id("whatsit"), node.subtype("user_defined")
local WHATSIT_NAMES = node.whatsits()
local UNSET, FONT_KERN, TOP_SKIP, HOLDS_NODES = -0x7FFFFFFF, 0, 10, ("n"):byte()

local BOX = { "width", "height", "depth", "shift", "glue_sign", "glue_order", "glue_set" }
local GLUE_FIELDS = { "width", "stretch", "stretch_order", "shrink", "shrink_order" }
local FIELDS = {
  glyph = { "xoffset", "yoffset" },
  glue = GLUE_FIELDS,
  math = GLUE_FIELDS,
  kern = { "kern" },
  penalty = { "penalty" },
  disc = { "penalty" },
  rule = { "width", "height", "depth" },
  boundary = { "value" },
  dir = { "dir" },
  whatsit = { "mode", "stack", "command", "data", "user_id", "type", "value" },
  hlist = BOX,
  vlist = BOX,
}
local SUBLISTS = {
  hlist = { "head" },
  vlist = { "head" },
  glue = { "leader" },
  disc = { "pre", "post", "replace" },
}
local NONE, TYPES = {}, node.types()

local function character_text(character)
  local is_printable = character > 0x20 and character < 0xD800
    or character >= 0xE000 and character <= 0x10FFFF
  return is_printable and utf8.char(character) or "\u{FFFD}"
end

-- The engines number their fonts differently, so a font is known by its order of appearance.
local font_numbers, font_count = {}, 0
local function font_number(id)
  if not font_numbers[id] then
    font_count = font_count + 1
    font_numbers[id] = font_count
  end
  return font_numbers[id]
end

-- A Lua value by its contents. `open` holds the tables that enclose it.
local function shown(value, open)
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if math.type(value) == "float" then
    return tostring(math.tointeger(value) or value == value and ("%.7g"):format(value) or "nan")
  end
  if math.type(value) or type(value) == "boolean" then return tostring(value) end
  if type(value) ~= "table" or open and open[value] then return type(value) end
  local entries, enclosing = {}, setmetatable({ [value] = true }, { __index = open })
  for key, item in next, value do
    entries[#entries + 1] = shown(key, enclosing) .. ":" .. shown(item, enclosing)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

local function holds_nodes(n)
  return direct.getid(n) == WHATSIT and direct.getsubtype(n) == USER_DEFINED
    and getfield(n, "type") == HOLDS_NODES
end

local function with_fields(row, n, kind, omits_attributes)
  for _, field in ipairs(FIELDS[kind] or NONE) do
    local value = not (field == "value" and holds_nodes(n)) and getfield(n, field)
    if value and value ~= 0 then row = row .. " " .. field .. "=" .. shown(value) end
  end
  local list = not omits_attributes and getattributelist(n)
  local entry = list and getnext(list)
  while entry do
    local value = getfield(entry, "value")
    if value ~= UNSET then
      row = row .. " attribute" .. getfield(entry, "number") .. "=" .. value
    end
    entry = getnext(entry)
  end
  return row
end

local function spell(head, parts)
  for n, id in direct.traverse(head) do
    if id == GLYPH then
      parts[#parts + 1] = character_text(direct.getchar(n))
    elseif id == DISC then
      spell(getfield(n, "replace"), parts)
    elseif id == GLUE and direct.getwidth(n) > 0 then
      parts[#parts + 1] = " "
    end
  end
  return parts
end

local write_list

-- A box's own row follows its contents, so that a difference shows up at its cause.
local function write_node(n, id, subtype, indent)
  local kind = TYPES[id]
  if id == GLYPH then
    local character, font_id = direct.is_glyph(n)
    local row = ("glyph %s U+%04X font=%d"):format(character_text(character), character,
                                                   font_number(font_id))
    out:write(indent, with_fields(row, n, kind), "\n")
    return
  end
  if flattens and id == DISC then return write_list(getfield(n, "replace"), indent) end
  for _, field in ipairs(holds_nodes(n) and { "value" } or SUBLISTS[kind] or NONE) do
    local list = getfield(n, field)
    if list then write_list(list, indent .. (field == "head" and "  " or field .. ": ")) end
  end
  -- LuaTeX forgets the attributes of a font kern that it puts in an empty replacement text.
  local is_forgetful = kind == "kern" and subtype == FONT_KERN
    and (flattens or indent:find("replace: $"))
  -- A page may start as a paragraph does, whose TeX input tsbench has by then read to its end.
  local omits_attributes = is_forgetful or id == GLUE and subtype == TOP_SKIP
  -- The numbers of whatsits differ between versions of LuaTeX.
  local name = id == WHATSIT and WHATSIT_NAMES[subtype] or subtype
  out:write(indent, with_fields(kind .. " subtype=" .. name, n, kind, omits_attributes), "\n")
end

function write_list(head, indent)
  for n, id, subtype in direct.traverse(head) do write_node(n, id, subtype, indent) end
end

local page = 0
luatexbase.add_to_callback("pre_output_filter", function(head)
  local line = 0
  page = page + 1
  out:write("# page ", page, "\n")
  for n, id, subtype in direct.traverse(direct.todirect(head)) do
    if TYPES[id] == "hlist" then
      line = line + 1
      local text = table.concat(spell(direct.getlist(n), {}))
      out:write("# page ", page, ", line ", line, ": ", text, "\n")
    end
    write_node(n, id, subtype, "")
  end
  out:write("end of page\n")
  assert(out:flush())
  return true
end, "tsbench.verify")
