-- Joins the glyphs after a head node into ligatures, from left to right and through
-- discretionaries, as LuaTeX does with \discretionaryligaturemode=1.
local part = ...
local nodes, lists, ligatures = part("nodes"), part("lists"), part("fonts").ligatures

local getnext, getdisc, is_glyph = nodes.getnext, nodes.getdisc, nodes.is_glyph
local copy, setlink, setdisc = nodes.copy, nodes.setlink, nodes.setdisc
local join, take_after, ligature_of = lists.join, lists.take_after, lists.pair_reader(ligatures)

local DISC, GLYPH = node.id("disc"), node.id("glyph")
local LIGATURE = 2
local INHERITED_FIELDS = { "font", "lang", "left", "right", "uchyph" }

-- Returns the ligature of `left` and the glyph after it, followed by what followed them.
local function ligate(left, found)
  local ligature = nodes.new(GLYPH, LIGATURE)
  for _, field in ipairs(INHERITED_FIELDS) do
    nodes.setfield(ligature, field, nodes.getfield(left, field))
  end
  nodes.setchar(ligature, found.char)
  nodes.setattributelist(ligature, left)
  local right = getnext(left)
  setlink(ligature, getnext(right))
  nodes.setnext(right, nil)
  nodes.setprev(left, nil)
  nodes.setfield(ligature, "components", left)
  return ligature
end

-- Makes the ligatures in a list that has no discretionaries, and returns its first and last node.
local function ligature_list(head)
  local before, current = nil, head
  while current do
    local found = ligature_of(current, getnext(current))
    if found then
      current = ligate(current, found)
      if before then setlink(before, current) else head = current end
    else
      before, current = current, getnext(current)
    end
  end
  return head, before
end

local function is_bare_disc(n)
  if not n or nodes.getid(n) ~= DISC then return false end
  local _, post, replace = getdisc(n)
  return not post and not replace
end

local function absorb_right(disc, post, replace)
  local right = take_after(disc)
  return join(post, copy(right)), join(replace, right)
end

-- Moves the glyph before a disc into it if it ligates into or across it, then draws in the glyphs
-- after the disc while they ligate with its lists. `left` is that glyph, if any, after `before`.
local function ligature_disc(before, left, disc)
  local pre, post, replace = getdisc(disc)
  local enters = ligature_of(left, pre) or ligature_of(left, replace)
  local crosses = not enters and not replace and ligature_of(left, getnext(disc))
  if enters or crosses then
    take_after(before)
    pre = join(copy(left), pre)
    replace = join(left, replace)
    if crosses then post, replace = absorb_right(disc, post, replace) end
  end

  pre = ligature_list(pre)
  while post or replace do
    local last_of_post, last_of_replace
    post, last_of_post = ligature_list(post)
    replace, last_of_replace = ligature_list(replace)
    -- A ligature that spans two breaks keeps only the first.
    local skips = is_bare_disc(getnext(disc))
    local right = skips and getnext(getnext(disc)) or getnext(disc)
    if not (ligature_of(last_of_replace, right) or ligature_of(last_of_post, right)) then break end
    if skips then nodes.free(take_after(disc)) end
    post, replace = absorb_right(disc, post, replace)
  end
  setdisc(disc, pre, post, replace)
end

return function(before)
  local left, left_font, candidates -- the glyph after `before`, if any, and what it ligates with
  local current = getnext(before)
  while current do
    local character, font_or_id = is_glyph(current)
    if not character then
      if font_or_id == DISC then ligature_disc(before, left, current) end
      before, left = current, nil
    else
      local found = left and left_font == font_or_id and candidates[character]
      if found then
        current, character = ligate(left, found), found.char
        setlink(before, current)
      elseif left then
        before = left
      end
      left, left_font, candidates = current, font_or_id, ligatures[font_or_id][character]
    end
    current = getnext(current)
  end
end
