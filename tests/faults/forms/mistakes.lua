-- Other forms of each mistake. A case starts with "-- case KIND CALLBACK", and is the body of that
-- callback's function (see tests/cli/check.sh). "-- here" marks the line to report.
-- luacheck: ignore

-- case stale-link pre_linebreak_filter
local glyph = direct.has_glyph(direct.todirect(head))
local kern = direct.new("kern")
direct.setlink(kern, direct.getnext(glyph))
direct.setnext(glyph, kern) -- here
return true

-- case stale-link pre_linebreak_filter
local glyph = node.has_glyph(head)
glyph.prev.next = glyph.next -- here
node.free(glyph)
return head

-- case stale-link post_linebreak_filter
for line in node.traverse_id(node.id("hlist"), head) do
  local kern = node.new("kern")
  kern.next = line.head
  line.head = kern -- here
end
return head

-- case stale-link kerning
node.kerning(head)
for disc in node.traverse_id(node.id("disc"), head) do
  if disc.pre then node.tail(disc.pre).next = node.new("kern") end -- here
end

-- case stale-link hpack_filter
node.tail(head).prev = nil -- here
return true

-- case stale-link pre_output_filter
local second = head.next
node.free(head) -- here
return second

-- case double-free post_linebreak_filter
local copy = direct.copy_list(direct.todirect(head))
direct.flush_list(direct.getlist(direct.tail(copy)))
direct.flush_list(copy) -- here
return true

-- case double-free hpack_filter
local copy = node.copy_list(head)
node.free(node.tail(copy))
node.flush_list(copy) -- here
return true

-- case double-free ligaturing
local disc, glyph = node.new("disc"), node.new("glyph")
disc.pre, disc.replace = glyph, glyph
node.flush_node(disc) -- here

-- case double-free buildpage_filter
local kern = direct.new("kern")
direct.free(kern)
local other = direct.new("kern")
direct.flush_node(kern) -- here

-- case use-after-free pre_linebreak_filter
for glue in node.traverse_id(node.id("glue"), head) do -- here
  head = node.remove(head, glue)
  node.free(glue)
end
return head

-- case use-after-free pre_linebreak_filter
for glue in direct.traverse_id(node.id("glue"), direct.todirect(head)) do
  direct.free(glue) -- here
end
return head

-- case use-after-free post_linebreak_filter
state.first = state.first or direct.todirect(head)
direct.getid(state.first) -- here
return true

-- case use-after-free pre_linebreak_filter
for disc in node.traverse_id(node.id("disc"), head) do
  node.flush_list(disc.pre) -- here
end
return true

-- case use-after-free pre_linebreak_filter
local glyph = node.has_glyph(head)
node.remove(head, glyph)
node.flush_list(glyph) -- here
return head

-- case use-after-free vpack_filter
node.free(head) -- here
return true

-- case use-after-free append_to_vlist_filter
local copy = node.copy(head)
node.free(head)
return copy, head.depth -- here

-- case use-after-free hyphenate
local kern = node.new("kern")
node.free(kern)
node.insert_after(head, head, kern) -- here

-- case leak pre_linebreak_filter
local glue = node.tail(head).prev
head = node.remove(head, glue) -- here
return head

-- case leak post_linebreak_filter
for line in direct.traverse_id(node.id("hlist"), direct.todirect(head)) do
  local copy = direct.copy_list(direct.getlist(line))
  direct.setlist(line, copy) -- here
end
return true

-- case leak hpack_filter
local kern = node.new("kern") -- here
node.insert_before(head, head, kern)
return true

-- case leak pre_linebreak_filter
local copy = node.copy_list(head)
local box = node.hpack(copy) -- here
box.head = nil
node.flush_list(copy)
return true

-- case leak pre_linebreak_filter
state[#state + 1] = node.new("glue") -- here
return true

-- case leak pre_linebreak_filter
for _, character in direct.traverse_glyph(direct.todirect(head)) do
  if character == 0x1F600 then direct.new("rule") end -- here
end
return true

-- case leak linebreak_filter
return (tex.linebreak(node.copy_list(head))) -- here

-- case leak pre_linebreak_filter
for disc in node.traverse_id(node.id("disc"), head) do
  disc.pre = nil -- here
end
return true

-- case cycle pre_linebreak_filter
local first = direct.todirect(head)
direct.setlink(direct.tail(first), first) -- here
return true

-- case cycle post_linebreak_filter
for line in node.traverse_id(node.id("hlist"), head) do
  node.tail(line.head).next = line.head -- here
end
return true

-- case cycle kerning
for disc in node.traverse_id(node.id("disc"), head) do
  if disc.pre then disc.pre.next = disc.pre end -- here
end

-- case cycle hpack_filter
node.tail(head).next = head -- here
return node.length(head) > 0

-- case cycle pre_linebreak_filter
local copy = node.copy_list(head)
node.tail(copy).next = copy.next -- here
node.hpack(copy)
return true

-- case cycle pre_linebreak_filter
node.tail(head).next = head -- here
for _ in node.traverse(head) do end
return true

-- case cycle pre_output_filter
for line in node.traverse_id(node.id("hlist"), head) do
  node.flush_list(line.head)
  line.head = line -- here
end
return true

-- case cycle pre_linebreak_filter
local kern = node.new("kern")
node.insert_after(head, head, kern)
node.tail(head).next = kern -- here
return true

-- case linked-twice pre_linebreak_filter
local first, kern = direct.todirect(head), direct.new("kern")
direct.insert_before(first, direct.tail(first), kern)
direct.insert_after(first, first, kern) -- here
return true

-- case linked-twice pre_linebreak_filter
state.template = state.template or node.new("penalty")
node.insert_after(head, head, state.template) -- here
return true

-- case linked-twice pre_linebreak_filter
local penalty = node.new("penalty")
for glue in node.traverse_id(node.id("glue"), head) do
  head = node.insert_before(head, glue, penalty) -- here
end
return head

-- case linked-twice pre_linebreak_filter
for disc in node.traverse_id(node.id("disc"), head) do
  if disc.pre and not disc.post then disc.post = disc.pre end -- here
end
return true

-- case linked-twice post_linebreak_filter
local rule = node.new("rule")
for line in node.traverse_id(node.id("hlist"), head) do
  line.head = node.insert_before(line.head, line.head, rule) -- here
end
return true

-- case linked-twice pre_linebreak_filter
node.insert_after(head, head, node.tail(head).prev) -- here
return true

-- case linked-twice pre_linebreak_filter
node.insert_before(head, node.tail(head), node.has_glyph(head)) -- here
return true

-- case linked-twice pre_linebreak_filter
local box = node.new("hlist")
node.insert_after(head, head, box)
box.head = node.tail(head) -- here
return true

-- case linked-twice hpack_filter
local kern = node.new("kern")
node.insert_after(head, node.tail(head), kern)
return (node.insert_before(head, head, kern)) -- here

-- case linked-twice hpack_filter
local kern = node.new("kern")
local first = node.insert_before(head, head, kern)
node.insert_after(first, node.tail(head), kern) -- here
return first

-- case linked-twice pre_linebreak_filter
local kern = node.new("kern")
node.insert_after(head, head, kern)
node.insert_after(head, head, kern) -- here
return true

-- case linked-twice pre_linebreak_filter
node.insert_after(head, head, node.hpack(node.has_glyph(head))) -- here
return true

-- case bad-return pre_linebreak_filter
return direct.todirect(head) -- here

-- case bad-return pre_linebreak_filter
if node.length(head) < 8 then return end -- here
return head

-- case bad-return pre_linebreak_filter
return false -- here

-- case bad-return pre_linebreak_filter
return (node.insert_before(head, head, node.new("kern"))) -- here

-- case bad-return post_linebreak_filter
return "done" -- here

-- case bad-return hpack_filter
return nil -- here

-- case bad-return vpack_filter
return { head } -- here

-- case bad-return pre_output_filter
return -- here

-- case bad-return linebreak_filter
return head -- here

-- case bad-return linebreak_filter
return node.new("kern") -- here

-- case bad-return append_to_vlist_filter
return -- here

-- case bad-disc-content pre_linebreak_filter
for disc in direct.traverse_id(node.id("disc"), direct.todirect(head)) do
  local pre, _, replace = direct.getdisc(disc)
  if not replace then direct.setdisc(disc, pre, direct.new("penalty"), replace) end -- here
end
return true

-- case bad-disc-content hyphenate
lang.hyphenate(head)
for disc in node.traverse_id(node.id("disc"), head) do
  node.insert_after(disc.pre, disc.pre, node.new("whatsit", "pdf_literal")) -- here
end

-- case bad-disc-content hpack_filter
local disc = node.new("disc")
disc.pre = node.new("glue") -- here
return (node.insert_after(head, head, disc))

-- case bad-disc-content linebreak_filter
local disc = node.new("disc")
disc.post = node.new("glue") -- here
node.insert_after(head, node.has_glyph(head), disc)
return (tex.linebreak(head))

-- case shared-attribute-write post_linebreak_filter
local line = direct.todirect(node.tail(head))
direct.set_attribute(line, 3, 1)
local copy = direct.copy(line)
direct.setfield(direct.getnext(direct.getattributelist(copy)), "value", 2) -- here
direct.free(copy)
return true

-- case shared-attribute-write pre_linebreak_filter
tex.setattribute("global", 4, 1)
for entry in node.traverse(node.current_attr().next) do
  entry.value = 9 -- here
end
return true

-- case lua-error pre_linebreak_filter
local width = node.has_glyph(head).kern + 1 -- here

-- case lua-error stop_run
error({ code = 1 }) -- here

-- case lua-error hpack_filter
direct.setfield(direct.todirect(head), "colour", 1) -- here

-- case lua-error pre_linebreak_filter
local = 1 -- here

-- case lua-error pre_linebreak_filter
local function deeper() return 1 + deeper() end -- here
deeper()

-- case timeout post_linebreak_filter
local function step(n) return n end
local n = head
while n do -- here
  n = step(n)
end

-- case timeout hyphenate
coroutine.wrap(function() while true do end end)() -- here

-- case timeout pre_linebreak_filter
while true do pcall(function() while true do end end) end -- here
