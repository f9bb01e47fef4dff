-- Puts each "y" inside a word into a discretionary before kerning, and shows in the line's width
-- which hyphenation minima each ligature has.
local GLYPH = node.id("glyph")

luatexbase.add_to_callback("hyphenate", function(head)
  local glyphs = {}
  for glyph in node.traverse_id(GLYPH, head) do
    if glyph.char == utf8.codepoint("y") and glyph.prev.id == GLYPH then
      glyphs[#glyphs + 1] = glyph
    end
  end
  for _, glyph in ipairs(glyphs) do
    local disc = node.new("disc")
    disc.pre, disc.replace, disc.penalty = node.copy(glyph), node.copy(glyph), 50
    node.insert_after(head, glyph, disc)
    node.remove(head, glyph)
    node.free(glyph)
  end
end, "own discretionaries")

luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for glyph in node.traverse_id(GLYPH, head) do
    if glyph.components then
      local kern = node.new("kern")
      kern.kern = 1 + glyph.left + glyph.right + tex.count[0]
      node.insert_after(head, glyph, kern)
    end
  end
  return true
end, "minima of ligatures")
