-- What the calls of `node` and `node.direct` share: sample nodes, and the functions that both have.
-- `N` is the library.
return {
  setup = [[
    local function first(kind) for n in node.traverse_id(node.id(kind), head) do return n end end
    local glyph, glue, kern = first("glyph"), first("glue"), first("kern")
    local disc, penalty, par = first("disc"), first("penalty"), first("local_par")
    local box, rule, dir = node.hpack(node.copy_list(glyph)), node.new("rule"), node.new("dir")
    local literal, spare = node.new("whatsit", "pdf_literal"), node.new("kern")
    local user = node.new("whatsit", "user_defined")
    local font_id, list = glyph.font, box.head
    user.type, literal.data = 100, "0 g"
    node.set_attribute(glyph, 1, 1)
    local word = node.new("temp")
    for letter in ("typesetter"):gmatch(".") do
      local copy = node.copy(glyph)
      copy.char, copy.subtype = letter:byte(), 1
      node.insert_after(word, nil, copy)
    end
    word = word.next
    word.prev = nil
  ]],
  calls = [[
    N.getnext(glyph)
    N.getprev(glyph)
    N.getboth(glyph)
    N.getid(glyph)
    N.getsubtype(glyph)
    N.getchar(glyph)
    N.getfont(glyph)
    N.getwhd(glyph)
    N.getwhd(box)
    N.getdisc(disc)
    N.getlist(box)
    N.getleader(glue)
    N.getglue(glue)
    N.setglue(glue, 1, 2, 3, 0, 0)
    N.is_zero_glue(glue)
    N.effective_glue(glue, box)
    N.getfield(glyph, "char")
    N.getfield(glue, "stretch")
    N.setfield(kern, "kern", 5)
    N.has_field(glyph, "char")
    N.is_char(glyph)
    N.is_glyph(glyph)
    N.is_node(glyph)
    N.uses_font(disc, font_id)
    N.has_glyph(head)
    N.first_glyph(head)
    N.end_of_math(head)
    N.protect_glyph(glyph)
    N.unprotect_glyph(glyph)
    N.protect_glyphs(head)
    N.unprotect_glyphs(head)
    N.get_attribute(glyph, 1)
    N.has_attribute(glyph, 1)
    N.find_attribute(head, 2)
    N.set_attribute(glyph, 1, 1)
    N.set_attribute(glyph, 2, 1) N.unset_attribute(glyph, 2)
    N.current_attr()
    N.getproperty(glyph)
    N.setproperty(glyph, true)
    N.get_properties_table()
    N.flush_properties_table()
    N.set_properties_mode(false, false)
    N.free(N.new("kern"))
    N.flush_node(N.new(29))
    N.free(N.new("whatsit", "pdf_literal"))
    N.free(N.copy(glyph))
    N.free(N.copy(disc))
    N.free(N.copy(box))
    N.flush_list(N.copy_list(head))
    N.insert_after(head, glyph, spare) N.remove(head, spare)
    N.insert_before(head, glyph, spare) N.remove(head, spare)
    N.tail(head)
    N.slide(head)
    N.length(head)
    N.count(29, head)
    N.dimensions(head)
    N.rangedimensions(box, list)
    N.free((N.hpack(N.new("kern"))))
    N.setfield(box, "head", nil) N.free(box) box = N.hpack(list)
    N.free((N.vpack(N.new("kern"))))
    N.flush_list((N.hyphenating(N.copy_list(word))))
    N.ligaturing(word)
    N.flush_list((N.kerning(N.copy_list(word))))
    N.check_discretionary(disc)
    N.check_discretionaries(head)
    N.flush_list((N.flatten_discretionaries(N.copy_list(head))))
    N.write(spare) N.last_node()
    N.tostring(glyph)
    for _ in N.traverse(head) do end
    for _ in N.traverse(spare) do end
    for _ in N.traverse_id(12, head) do end
    for _ in N.traverse_id(12, spare) do end
    for _ in N.traverse_glyph(head) do end
    for _ in N.traverse_char(head) do end
    for _ in N.traverse_list(head) do end
  ]],
}
