#!/bin/bash
# The API answers as LuaTeX's does, and docs/lua-api.md lists it truly.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex
need_modelled_luatex
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh

export SUPPORT_OUT=$work/support
NAMES_OUT=$work/names.tsbench expect_status 0 "$TSBENCH" typeset --plugin tests/lua/support.lua \
  --dump digest "$sample"
sed -n '/^| Names | Working/,/^$/{/^$/!p}' docs/lua-api.md >"$work/documented"
expect_same "$work/documented" "$work/support"
# expect_fields MACROS STANDING: the page's row names the fields that field_table.c marks so.
expect_fields() {
  grep -v '^#define' lua/api/field_table.c | grep -oE "\b($1)\(\w+" | cut -d'(' -f2 | sort -u >"$work/marked"
  grep "^| $2 |" docs/lua-api.md | grep -oP '\x60\K\w+(?=\x60)' | sort -u >"$work/listed"
  expect_match . "$work/marked"
  expect_same "$work/marked" "$work/listed"
}
expect_fields 'HARMLESS|METRIC' 'Harmless to ignore'
expect_fields REFUSED Refused

need_luatex
NAMES_OUT=$work/names.luatex expect_status 0 tests/reference/luatex-lines "$sample" \
  tests/lua/support.lua
missing=$(comm -23 <(sort "$work/names.luatex") <(sort "$work/names.tsbench"))
[ -z "$missing" ] || fail "neither supported nor refused: $missing"

PROBE_OUT=$work/luatex HSIZE=150pt expect_status 0 tests/reference/luatex-lines "$sample" \
  tests/lua/probe.lua
expect_match '^stop_run' "$work/luatex"
for allocator in freelist malloc; do
  PROBE_OUT=$work/tsbench expect_status 0 "$TSBENCH" typeset --hsize 150pt --alloc "$allocator" \
    --plugin tests/lua/probe.lua --dump digest "$sample"
  expect_same "$work/luatex" "$work/tsbench"
done

# TeX input: a paragraph starts with the attributes of its start, and boxes are filtered.
cat >"$work/boxes.tex" <<'TEX'
\directlua{luatexbase.add_to_callback("hpack_filter", function(head, group, size)
  node.tail(head).next = node.new("penalty")
  node.tail(head).penalty = size + group:len() + tex.nest.top.mode
  return head
end, "marks")}
\hbox{office} text \attribute3=4 \hbox to 50pt{a b} \directlua{tex.print("more")}\par\bye
TEX
expect_status 0 "$TSBENCH" verify "$work/boxes.tex"
