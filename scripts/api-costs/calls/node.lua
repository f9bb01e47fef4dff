local shared = dofile(debug.getinfo(1, "S").source:match("^@(.*/)") .. "../node-samples.lua")

return {
  setup = shared.setup .. [[
    local properties = node.get_properties_table()
  ]],
  calls = shared.calls:gsub("N%.", "node.") .. [=[
    node.next(glyph)
    node.prev(glyph)
    node.id("glyph")
    node.type(29)
    node.subtype("pdf_literal")
    node.types()
    node.whatsits()
    node.subtypes("glue")
    node.values("dir")
    node.fields("glyph")
    node.fix_node_lists(true)
    node.prepend_prevdepth(box, -65536000)
    glyph.id
    glyph.subtype
    glyph.subtype = glyph.subtype
    glyph.next
    glyph.next = glyph.next
    glyph.prev
    glyph.prev = glyph.prev
    glyph.attr
    glyph.attr = glyph.attr
    glyph.char
    glyph.char = glyph.char
    glyph.font
    glyph.font = glyph.font
    glyph.lang
    glyph.lang = glyph.lang
    glyph.left
    glyph.left = glyph.left
    glyph.right
    glyph.right = glyph.right
    glyph.uchyph
    glyph.uchyph = glyph.uchyph
    glyph.components
    glyph.components = glyph.components
    glyph.xoffset
    glyph.xoffset = glyph.xoffset
    glyph.yoffset
    glyph.yoffset = glyph.yoffset
    glyph.width
    glyph.width = glyph.width
    glyph.height
    glyph.height = glyph.height
    glyph.depth
    glyph.depth = glyph.depth
    glyph.expansion_factor
    glyph.expansion_factor = glyph.expansion_factor
    glyph.data
    glyph.data = glyph.data
    glue.width
    glue.width = glue.width
    glue.stretch
    glue.stretch = glue.stretch
    glue.shrink
    glue.shrink = glue.shrink
    glue.stretch_order
    glue.stretch_order = glue.stretch_order
    glue.shrink_order
    glue.shrink_order = glue.shrink_order
    glue.leader
    glue.leader = glue.leader
    kern.kern
    kern.kern = kern.kern
    kern.expansion_factor
    kern.expansion_factor = kern.expansion_factor
    penalty.penalty
    penalty.penalty = penalty.penalty
    disc.pre
    disc.pre = disc.pre
    disc.post
    disc.post = disc.post
    disc.replace
    disc.replace = disc.replace
    disc.penalty
    disc.penalty = disc.penalty
    box.width
    box.width = box.width
    box.height
    box.height = box.height
    box.depth
    box.depth = box.depth
    box.shift
    box.shift = box.shift
    box.dir
    box.dir = box.dir
    box.direction
    box.direction = box.direction
    box.glue_set
    box.glue_set = box.glue_set
    box.glue_order
    box.glue_order = box.glue_order
    box.glue_sign
    box.glue_sign = box.glue_sign
    box.head
    box.head = box.head
    rule.width
    rule.width = rule.width
    rule.index
    rule.index = rule.index
    rule.left
    rule.left = rule.left
    dir.dir
    dir.dir = dir.dir
    dir.level
    dir.level = dir.level
    par.pen_inter
    par.pen_inter = par.pen_inter
    par.box_left
    par.box_left = par.box_left
    par.dir
    par.dir = par.dir
    literal.mode
    literal.mode = literal.mode
    literal.data
    literal.data = literal.data
    user.user_id
    user.user_id = user.user_id
    user.type
    user.type = user.type
    user.value
    user.value = user.value
    glyph[1]
    glyph[1] = 1
    glyph == glue
    tostring(glyph)
    properties[glyph]
    properties[glyph] = true
  ]=],
}
