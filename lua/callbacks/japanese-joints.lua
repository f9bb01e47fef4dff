-- What goes between two nodes of Japanese text.
--
-- A side holds all that matters of one node, and nodes that are spaced alike share theirs.
-- left[right] is the joint between two sides: false, or an array of template nodes, which are also
-- linked as a list.
local part = ...
local memo, nodes = part("memo"), part("nodes")
local fonts, rules = part("fonts"), part("japanese-rules")

local OTHER = rules.OTHER
local ACCENT_KERN = 2 -- is no breakpoint, and survives at the start of a line
local SHARE_BEFORE_INK = { open = 1, middle = 0.5 } -- of a full-width glyph's blank part

local function quarters(count, em) return count * em // 4 end

local function glue_between(left, right)
  local glue = rules.glue[left.class][right.class]
  if glue ~= "K" then return glue end
  if left.kind == right.kind then return rules.skips.kanjiskip end
  local clings = (left.kind == "western" and left.after or right.before) ~= 0
  return left.kind ~= "start" and left.class == right.class and not clings
    and rules.skips.xkanjiskip
end

local function sides_join(left, right)
  return left.kind == "japanese" and right.kind == "western"
    or right.kind == "japanese" and left.kind ~= "none"
end

local function make_joint(left, right, extra_penalty)
  local joint = {}
  local function add(kind, subtype, field, value)
    local template = nodes.new(kind, subtype)
    nodes.setfield(template, field, value)
    if joint[1] then nodes.setlink(joint[#joint], template) end
    joint[#joint + 1] = template
    return template
  end

  if left.kern_after ~= 0 then add("kern", ACCENT_KERN, "kern", left.kern_after) end
  if sides_join(left, right) then
    local penalty, glue = left.after + right.before + extra_penalty, glue_between(left, right)
    if penalty ~= 0 then add("penalty", 0, "penalty", penalty) end
    if glue then
      local em = right.em or left.em
      local template = add("glue", 0, "width", quarters(glue.natural, em))
      nodes.setfield(template, "stretch", glue.stretch_sp or 0)
      nodes.setfield(template, "shrink", glue.shrink_sp or quarters(glue.shrink, em))
    end
  end
  if right.kern_before ~= 0 then add("kern", ACCENT_KERN, "kern", right.kern_before) end
  return joint[1] ~= nil and joint
end

local JOINTS = { __index = function(left, right)
  left[right] = make_joint(left, right, 0)
  return left[right]
end }

local known_sides = {}

local function side_of(kind, character, em, kern_before, kern_after)
  local is_japanese = kind == "japanese"
  local class = is_japanese and rules.class[character] or OTHER
  local before, after = rules.before[character] or 0, rules.after[character] or 0
  local may_widow = is_japanese and not rules.is_punctuation(character)
  local key = table.concat({ kind, class, before, after, tostring(may_widow), em or 0,
                             kern_before or 0, kern_after or 0 }, " ")
  known_sides[key] = known_sides[key] or setmetatable({
    kind = kind, class = class, before = before, after = after, may_widow = may_widow,
    is_japanese = is_japanese, em = em or false,
    kern_before = kern_before or 0, kern_after = kern_after or 0,
  }, JOINTS)
  return known_sides[key]
end

-- Kerns make up for a font whose glyph is not as wide as the rules say.
local function japanese_side(font_id, character)
  local em, class = fonts.by_id[font_id].size, rules.class[character]
  local glyph = class and fonts.character(font_id, character)
  local change = glyph and quarters(rules.width[class], em) - math.floor(glyph.width + 0.5) or 0
  local before = math.floor(change * (SHARE_BEFORE_INK[rules.names[class]] or 0))
  return side_of("japanese", character, em, before, change - before)
end

return {
  NONE = side_of("none", 0),
  START = side_of("start", 0),
  DISCRETIONARY = side_of("western", 0),

  -- By font, then by character.
  sides = memo(function(font_id)
    local ordinary -- the side of the thousands of characters that no rule names
    return memo(function(character)
      if not rules.is_japanese(font_id, character) then return side_of("western", character) end
      if rules.class[character] or rules.before[character] or rules.after[character]
        or rules.is_punctuation(character) then
        return japanese_side(font_id, character)
      end
      ordinary = ordinary or japanese_side(font_id, character)
      return ordinary
    end)
  end),

  -- By left side, then by right side: the joint that keeps a last line from holding one character.
  widows = memo(function(left)
    return memo(function(right) return make_joint(left, right, rules.widow_penalty) end)
  end),
}
