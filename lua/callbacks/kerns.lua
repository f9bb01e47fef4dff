-- Puts the font's kerns between the glyphs after a head node, through discretionaries.
local part = ...
local nodes, lists, kerns = part("nodes"), part("lists"), part("fonts").kerns

local getnext, getdisc, is_glyph = nodes.getnext, nodes.getdisc, nodes.is_glyph
local getfield, setfield, insert_after = nodes.getfield, nodes.setfield, nodes.insert_after
local new, setkern, setattributelist = nodes.new, nodes.setkern, nodes.setattributelist
local join, width_between = lists.join, lists.pair_reader(kerns)

local DISC, KERN = node.id("disc"), node.id("kern")
local FONT_KERN, EXPLICIT, LIGATURE = 0, 1, 2

local function new_kern(width, left)
  if not width or width == 0 then return nil end
  local kern = new(KERN, FONT_KERN)
  setkern(kern, width)
  setattributelist(kern, left)
  return kern
end

local function kern_between(left, right) return new_kern(width_between(left, right), left) end

-- Kerns a list that has no discretionaries, and returns its last node.
local function kern_list(head)
  local left, current = nil, head
  while current do
    local kern = kern_between(left, current)
    if kern then insert_after(head, left, kern) end
    left, current = current, getnext(current)
  end
  return left
end

local function open_with(kern, disc, field)
  if kern then setfield(disc, field, join(kern, getfield(disc, field))) end
end

local function close_with(kern, disc, field)
  if kern then setfield(disc, field, join(getfield(disc, field), kern)) end
end

local function starts_with_ligature(list)
  return list and is_glyph(list) and nodes.getsubtype(list) & LIGATURE ~= 0
end

-- LuaTeX loses the kern in front of a list that its hyphenator or Lua gave to a disc, unless
-- ligaturing has since put a glyph there.
local function takes_opening_kern(disc, pre, replace)
  return nodes.getsubtype(disc) == EXPLICIT or starts_with_ligature(pre)
    or starts_with_ligature(replace)
end

-- Kerns a row of adjacent discs after the glyph `left`, if any, and returns the last of them.
-- LuaTeX drops the kern between two discs. Here it goes into the first empty replacement text
-- between its two glyphs, or else closes the one that holds the left glyph: the carrier.
local function kern_discs(left, disc)
  local carrier
  while true do
    local pre, post, replace = getdisc(disc)
    local opener = takes_opening_kern(disc, pre, replace) and left
    kern_list(pre)
    local last_of_post, last_of_replace = kern_list(post), kern_list(replace)
    if not carrier then open_with(kern_between(opener, pre), disc, "pre") end
    if replace then
      local put = carrier and close_with or open_with
      put(kern_between(opener, replace), carrier or disc, "replace")
      left = last_of_replace
    end
    if replace or not carrier or getfield(carrier, "replace") then carrier = disc end

    local right = getnext(disc)
    if not right or nodes.getid(right) ~= DISC then
      close_with(kern_between(last_of_post, right), disc, "post")
      close_with(kern_between(left, right), carrier, "replace")
      return disc
    end
    disc = right
  end
end

return function(head)
  local left, left_font, widths -- the glyph before the current node, if any, and its kerns
  local current = getnext(head)
  while current do
    local character, font_or_id = is_glyph(current)
    if character then
      local width = left and left_font == font_or_id and widths[character]
      if width and width ~= 0 then insert_after(head, left, new_kern(width, left)) end
      left, left_font, widths = current, font_or_id, kerns[font_or_id][character]
    else
      if font_or_id == DISC then current = kern_discs(left, current) end
      left = nil
    end
    current = getnext(current)
  end
end
