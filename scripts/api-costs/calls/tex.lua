return {
  setup = [[
    local spec, box, id = node.new("glue_spec"), node.hpack(node.new("kern")), font.current()
    local nest, lengths = tex.nest.top, { 1, 2, 3, 4 }
  ]],
  calls = [=[
    tex.hsize
    tex.hsize = 26214400
    tex.tolerance = 200
    tex.mathsurround
    tex.tracingonline = 0
    tex.prevdepth
    tex.pagetotal
    tex.lastpenalty
    tex.lastskip
    tex.jobname
    tex.get("hsize")
    tex.get("baselineskip", true)
    tex.baselineskip.width
    tex.set("global", "tolerance", 200)
    tex.count[10]
    tex.count[10] = 1
    tex.count.tolerance
    tex.getcount(10)
    tex.setcount("global", 10, 1)
    tex.dimen[10]
    tex.setdimen(10, 5)
    tex.getdimen(10)
    tex.attribute[10]
    tex.getattribute(10)
    tex.setattribute(10, 1)
    tex.getglue(10)
    tex.setglue(10, 1, 2, 3, 0, 0)
    tex.getskip(10)
    tex.setskip(10, node.copy(spec))
    tex.gettoks(10)
    tex.settoks(10, "text")
    tex.getbox(10)
    tex.setbox(10, node.copy(box))
    tex.iscount(10)
    tex.isdimen(10)
    tex.isattribute(10)
    tex.isglue(10)
    tex.isskip(10)
    tex.istoks(10)
    tex.isbox(10)
    tex.lccode[97]
    tex.getlccode(97)
    tex.setlccode(97, 97)
    tex.getuccode(97)
    tex.setuccode(97, 65)
    tex.getsfcode(97)
    tex.setsfcode(97, 1000)
    tex.getcatcode(97)
    tex.sp("1em")
    tex.sp("12.5pt")
    tex.sp("2cm")
    tex.sp(5.5)
    tex.round(5.5)
    tex.scale(100, 0.5)
    tex.scale(lengths, 0.5)
    tex.badness(300, 200)
    tex.number(1984)
    tex.romannumeral(1984)
    tex.fontname(id)
    tex.definefont("timed", id)
    tex.init_rand(1)
    tex.lua_math_randomseed(1)
    tex.uniform_rand(100)
    tex.uniformdeviate(100)
    tex.normal_rand()
    tex.lua_math_random(10)
    tex.getnest()
    tex.nest.ptr
    tex.nest.top
    nest.mode
    nest.tail
    nest.prevdepth
    tex.lists.page_head
    tex.getlist("contrib_head")
    tex.setlist("hold_head", nil)
    tex.getmodevalues()
    tex.getpagestate()
    tex.resetparagraph()
    tex.primitives()
    tex.extraprimitives("etex")
    tex.enableprimitives("", { "hsize" })
    node.flush_list((tex.linebreak(node.copy_list(head), {})))
  ]=],
}
