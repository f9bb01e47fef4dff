-- Keeps a one-letter word on the same line as the word after it, as Czech and Polish require.
local GLYPH, GLUE, DISC = node.id("glyph"), node.id("glue"), node.id("disc")
local NO_BREAK = 10000

local function is_letter(n)
  return n.id == GLYPH and tex.lccode[n.char] > 0
end

local function tie(head) -- check: skips discretionaries
  local letters = 0 -- in the word so far; more than 1 once it cannot be a one-letter word
  for n in node.traverse(head) do
    if n.id == GLUE then
      if letters == 1 then
        local penalty = node.new("penalty")
        penalty.penalty = NO_BREAK
        head = node.insert_before(head, n, penalty)
      end
      letters = 0
    elseif n.id == GLYPH or n.id == DISC then
      letters = letters + (is_letter(n) and not n.components and 1 or 2)
    end
  end
  return head
end

luatexbase.add_to_callback("pre_linebreak_filter", tie, "ties")
