# shellcheck shell=bash
# check in the real engine: what \directlua does with box registers, node.write and tex.sprint.
source tests/harness.sh
need_tools luatex
cd "$work"

# The Lua code stands on line 2.
write_document() {
  printf '%s\n' '\directlua{local _}\setbox0\hbox{office}\setbox2\hbox{two}' "$@" '\box0\box2 \bye' >doc.tex
}
expect_finding() {
  write_document "$2"
  expect_status 1 timeout 60 "$TSBENCH" check doc.tex
  expect_match "^doc.tex:2: $1: " "$work/out"
}

expect_finding linked-twice 'x\directlua{node.write(tex.box[0])}'
expect_finding linked-twice 'x\directlua{node.write(tex.box[0].head)}'
expect_finding linked-twice 'x\directlua{k = node.new("kern") node.write(k)}y\directlua{node.write(k)}'
expect_finding linked-twice '\directlua{tex.box[2] = tex.box[0]}'
expect_finding linked-twice '\directlua{local box = tex.box[0] box.width = 5 tex.box[0] = box}'
expect_finding use-after-free '\directlua{node.free(tex.box[0])}'
expect_finding use-after-free '\directlua{node.flush_list(tex.box[0].head)}'
expect_finding use-after-free 'x\directlua{local k = node.new("kern") node.write(k) node.free(k)}'
expect_finding use-after-free '\directlua{local k = node.new("kern") node.free(k) node.dimensions(k)}'
expect_finding misplaced-node '\directlua{node.write(node.copy_list(tex.box[0].head))}'

# None of this is a mistake, and the check does not change what it prints.
write_document 'x\directlua{
  local function word() return node.copy(tex.box[0]) end
  local list = {"a", word(), "b"}
  tex.sprint(word(), "c") tex.sprint(-2, list) tex.tprint({-2, word()}) tex.cprint(12, word())
  assert(node.is_node(list[2]))
  tex.skip[10], tex.muskip[10] = node.new("glue_spec"), node.new("glue_spec")
  tex.setskip("global", 12, node.new("glue_spec"))
  tex.parskip = node.new("glue_spec")
}{\luacopyinputnodes=1 \directlua{tex.sprint(tex.box[2], tex.box[2])}}' \
  '\directlua{tex.box[4] = token.scan_list()}\box2 \directlua{node.write(token.scan_list())}\box4'
export SOURCE_DATE_EPOCH=0 FORCE_SOURCE_DATE=1
luatex --interaction=batchmode doc </dev/null >/dev/null
mv doc.pdf plain.pdf
expect_status 0 "$TSBENCH" check -- luatex --interaction=batchmode doc
expect_same plain.pdf doc.pdf

# LuaTeX survives the removal of the hyphenate callback's tail, if that is not freed yet.
write_document '\directlua{callback.register("hyphenate", function(head, tail)
  if tail.id == node.id("kern") then node.remove(head, tail) removed = tail end
end)}\hbox{box\kern1pt}\directlua{node.free(removed)}text\kern1pt\par\directlua{node.free(removed)}'
expect_status 0 "$TSBENCH" check doc.tex
