#!/bin/bash
# The node library behaves as LuaTeX's does, also where a plugin misuses it.
# shellcheck source=tests/harness.sh
source tests/harness.sh
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex
need_tools pdftotext
echo 'os.exit(ffi and pcall(ffi.new, "int") and 0 or 1)' >"$work/ffi.lua"
luatex --luaonly "$work/ffi.lua" </dev/null || skip "this LuaTeX was built without ffi"

expect_status 0 tests/reference/luatex-lines "$sample" tests/lua/userdata.lua
run_lua 0 'dofile("tests/lua/userdata.lua")'

# expect_finding REGEX BODY: a filter that can be typeset with, but that `check` objects to.
expect_finding() {
  run_lua 0 "luatexbase.add_to_callback('pre_linebreak_filter', function(head) $2 return true end, 'x')"
  expect_status 1 "$TSBENCH" check "$work/plugin.lua"
  expect_match "$1" "$work/out"
}
expect_finding 'plugin.lua:1: .*not nil; no pcall' 'pcall(node.tail, nil) pcall(node.has_glyph, nil)'
expect_finding 'not a number, which LuaTeX takes for nil' 'node.getid(node.direct.todirect(head))'
expect_finding 'not a string, which LuaTeX takes for 0' 'for _ in node.traverse_id("glue", head) do end'

expect_lua_error "whatsit's type must be" 'node.free(node.new("whatsit", "user_defined"))'
for refused in 'node.new("glyph").expansion_factor = 1' 'node.direct.setexpansion(node.direct.new(13), 1)' \
  'node.new("local_par").pen_inter = 1' 'node.new("local_par").box_left = node.new("hlist")' \
  'node.new("local_par").box_right_width = 1' 'node.new("rule").left = 1' 'node.new("mark").mark = "a"' \
  'node.hpack(node.new("kern"), 0, "exactly", "RTT")' 'node.vpack(node.new("kern"), 0, "exactly", 2)' \
  'node.new("hlist").dir = "LTL"' 'node.hpack(node.new("kern"), 0, "cal_expand_ratio")'; do
  expect_lua_error 'is not supported by tsbench' "$refused"
done

# A formula's surround, a paragraph's direction and leaders give LuaTeX's pages.
expect_status 0 "$TSBENCH" verify --hsize 150pt --plugin tests/lua/rare-fields.lua "$sample"

# Dir nodes and the directions of boxes turn Latin text round, in the order of LuaTeX's PDF.
printf '%s\n' 'ab cd ef gh' '' 'ij kl mn op qr' >"$work/letters.txt"
expect_status 0 "$TSBENCH" typeset "$work/letters.txt" --plugin tests/lua/turned.lua -o "$work/turned.pdf"
pdftotext -layout "$work/turned.pdf" "$work/turned.txt"
expect_match '^ab feab dc gh$' "$work/turned.txt"
expect_match '^ +rq po nmij lk ji$' "$work/turned.txt"

# Odd calls are refused by both engines, or give the same results. ODD_STRIDE=1 makes all 22,000.
need_modelled_luatex
export ODD_STRIDE=${ODD_STRIDE-17}
ODD_OUT=$work/odd.tsbench expect_status 0 "$TSBENCH" typeset --plugin tests/lua/odd-calls.lua \
  --dump digest "$sample"
(
  ulimit -c 0
  ODD_OUT=$work/odd.luatex expect_status 0 luatex --ini --shell-escape --interaction=batchmode \
    --output-directory="$work" '\catcode123=1 \catcode125=2 \directlua{dofile("tests/lua/odd-calls.lua")}\end'
)
expect_match '^end' "$work/odd.luatex"
paste "$work/odd.luatex" "$work/odd.tsbench" |
  awk -F '\t' '$1 != $3 || $2 != $4 && $4 != "unsupported"' >"$work/differences"
expect_same /dev/null "$work/differences"
