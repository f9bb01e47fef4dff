-- Correct filters that come close to a mistake. Cases are as in mistakes.lua.
-- luacheck: ignore

-- case nothing pre_linebreak_filter
local n = head
while n do
  local after = n.next
  if n.id == node.id("kern") then
    head = node.remove(head, n)
    node.free(n)
  end
  n = after
end
return head

-- case nothing pre_linebreak_filter
local glyph, kern = node.has_glyph(head), node.new("kern")
kern.next = glyph.next
glyph.next = kern
node.slide(head)
return true

-- case nothing pre_linebreak_filter
local glyph = node.has_glyph(head)
head = node.remove(head, glyph)
return (node.insert_after(head, head, glyph))

-- case nothing pre_linebreak_filter
for _, character in direct.traverse_glyph(direct.todirect(head)) do
  state[character] = state[character] or direct.new("glue")
end
return true

-- case nothing pre_linebreak_filter
node.flush_list(state.last)
state.last = node.copy_list(head)
return true

-- case nothing pre_linebreak_filter
local box = node.hpack(node.copy_list(head))
node.free(box)
return true

-- case nothing pre_linebreak_filter
local box = node.hpack(head.next)
box.head = nil
node.free(box)
head.next.prev = head
return true

-- case nothing pre_linebreak_filter
local copy = node.copy_list(head)
node.flush_list(head)
return copy

-- case nothing pre_linebreak_filter
for disc in node.traverse_id(node.id("disc"), head) do
  node.flush_list(disc.post)
  disc.post = node.hpack(node.new("glue"))
end
return true

-- case nothing pre_linebreak_filter
local glyph = node.has_glyph(head)
node.set_attribute(glyph, 7, 1)
glyph.attr.next.value = 2
return true

-- case nothing pre_linebreak_filter
pcall(function() node.has_glyph(head).colour = 1 end)
return true

-- case nothing pre_linebreak_filter
tex.setbox("global", 0, node.hpack(node.new("kern")))
return true

-- case nothing pre_linebreak_filter
state.maker = state.maker or coroutine.wrap(function()
  local template = node.new("kern")
  while true do coroutine.yield(node.copy(template)) end
end)
return (node.insert_after(head, head, state.maker()))

-- case nothing post_linebreak_filter
for line in node.traverse_id(node.id("hlist"), head) do
  line.head = node.insert_before(line.head, line.head, node.new("kern"))
  for disc in node.traverse_id(node.id("disc"), line.head) do
    disc.replace = node.insert_after(disc.replace, nil, node.new("whatsit", "pdf_literal"))
  end
end
return true

-- case nothing post_linebreak_filter
for line in node.traverse_id(node.id("hlist"), head) do
  local first = line.head
  line.head = first.next
  node.free(first)
end
return true

-- case nothing hpack_filter
local first = head
head = node.remove(head, first)
node.free(first)
return head or node.new("kern")

-- case nothing vpack_filter
return false

-- case nothing linebreak_filter
return (tex.linebreak(head))

-- case nothing linebreak_filter
return true

-- case nothing append_to_vlist_filter
return (node.insert_before(head, head, node.new("kern"))), head.depth

-- case nothing append_to_vlist_filter
node.free(head)

-- case nothing ligaturing
node.ligaturing(head)
