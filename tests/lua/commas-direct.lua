-- Puts a thin space before each comma that ends a word, through node.direct.
local direct, GLYPH = node.direct, node.id("glyph")
local getid, getnext, getchar = direct.getid, direct.getnext, direct.getchar
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local first = direct.todirect(head)
  for n in direct.traverse(first) do
    if getid(n) == GLYPH then
      local after = getnext(n)
      if getchar(n) == 0x2C and after and getid(after) ~= GLYPH then
        local kern = direct.new("kern")
        direct.setkern(kern, 6000)
        direct.insert_before(first, n, kern)
      end
    end
  end
  return head
end, "commas")
