#!/bin/bash
# Descriptions of layouts, the knobs for storage, variants compiled on demand, and `layout`.
source tests/harness.sh
need_tools jq gnuplot
root=$PWD
cd "$work"
printf '%s\n\n' 'A difficult office shuffled its well-known affidavits, efficiently and unofficially.' \
  '「こんにちは」と、彼は Lua で言った。' >text.txt
digest() { "$TSBENCH" typeset text.txt --hsize 90pt --dump digest "$@"; }
expected=$(digest)
variants() { find "$XDG_CACHE_HOME/tsbench/variants" -type f | wc -l; }

for name in luatex tex luametatex runs; do
  "$TSBENCH" layout $name >$name.layout
  expect_same $name.layout "$root/nodes/layouts/$name.layout"
done

# A copy of a standard variant is that variant: it needs no compiler.
expect_status 0 env -u TSBENCH_VARIANTS PATH=/nowhere "$TSBENCH" --layout luatex,./luatex.layout \
  text.txt --rounds 1 --cache off --json copy.json
jq -e '.runs[1].config | .layout == "./luatex.layout" and .link_bytes == 4 and .fields == "rows"
  and .align == 8 and .attribute_store == "list" and .glyph_bytes == 56' copy.json >/dev/null ||
  fail "the configuration is not spelt out"
expect_refusal 'which is an input' --layout ./luatex.layout text.txt --json luatex.layout

# As editors save it.
{ printf '\xEF\xBB\xBF' && sed 's/^  /\t/; s/$/\r/' luatex.layout && printf '# é'; } >saved.layout
[ "$(digest --layout saved.layout)" = "$expected" ] || fail "a file with CRLF and a BOM differs"

# A comma may be part of a path, as in that of the folder which a child process is told of.
mkdir a,b && cp tex.layout a,b/c,d.layout
[ "$(digest --layout "$work/a,b/c,d.layout")" = "$expected" ] || fail "a path with commas differs"
expect_status 0 "$TSBENCH" --layout luatex,a,b/c,d.layout,tex text.txt --rounds 1 --cache off \
  --json commas.json
jq -e '[.runs[].config.layout] == ["luatex", "a,b/c,d.layout", "tex"]' commas.json >/dev/null ||
  fail "a list with such a path is cut wrongly"

# expect_mistake SED_SCRIPT LINE_REGEX MESSAGE_REGEX
expect_mistake() {
  sed "$1" luatex.layout >bad.layout
  local line
  line=$(grep -anm1 -- "$2" bad.layout | cut -d: -f1)
  expect_refusal "^tsbench: ./bad.layout:$line: $3" --layout luatex,./bad.layout text.txt
}
expect_mistake 's/yoffset 4/yoffset 2/' yoffset 'yoffset is too narrow: its values need 4 bytes'
expect_mistake 's/next link/next 2/' 'next 2' 'next is too narrow: a link needs 4'
expect_mistake 's/tag 4/tag link/' 'tag link' 'tag is no link'
expect_mistake 's/rules 4/rules 6/' 'rules 6' 'a field has 1, 2, 4 or 8 bytes'
expect_mistake '/yoffset/d' '^node glyph' 'node glyph is missing its field yoffset'
expect_mistake '/^  tag/d' '^node every' 'node every is missing its field tag'
expect_mistake 's/^node temp/# end/' '^# end' 'node temp is missing'
expect_mistake 's/glyph 56/glyph 32/' '^node glyph' 'node glyph is too small: its fields need 48'
expect_mistake 's/glyph 56/glyph 60/' '^node glyph' ".*multiple of 8"
expect_mistake 's/pad 12/pad 1024/' '^node whatsit' 'node whatsit is too large'
expect_mistake 's/^  leader link/&\n  spec link/' '^node glue' 'node glue has both width and spec'
expect_mistake 's/^  shift 4/  depth 8/' 'depth 8' 'depth is already listed on line'
expect_mistake 's/next link/& cold/' 'next link' 'next must be hot'
expect_mistake 's/^align  *8/align 24/' '^align' 'align takes one of 8, 16, 32, 64'
expect_mistake 's/^  shift 4/  shfit 4/' shfit "node box has no field 'shfit'; it takes width"
expect_mistake 's/^  shift 4/  shift 4};f(){/' 'shift 4}' 'expected a number of bytes'
expect_mistake 's/^  shift 4/& x;y/' 'x;y' "a group's name is a word"
iconv -t UTF-16 luatex.layout >wide.layout
expect_refusal 'wide.layout:1: .*UTF-16' layout ./wide.layout
expect_refusal 'cannot read ./none.layout' layout ./none.layout
expect_refusal 'or the path of a description' layout luatx
expect_refusal 'no start to align' typeset text.txt --fields columns --align 16
expect_refusal 'no block that malloc' typeset text.txt --fields columns --alloc malloc
expect_refusal 'printed as it is' layout luatex --fields split

# Each knob under Lua, with attributes that a plugin sets and reads back.
cat >marks.lua <<'LUA'
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for glyph in node.traverse_id(node.id("glyph"), head) do
    node.set_attribute(glyph, 7, glyph.char % 3)
    local copy = node.copy(glyph)
    glyph.yoffset = 65536 * node.has_attribute(copy, 7) + (copy.prev and 1 or 0)
    node.free(copy)
  end
  return true
end, "marks")
LUA
marked=$(digest --plugin marks.lua)
[ "$marked" != "$expected" ] || fail "the plugin changes nothing"
for knob in --link-bytes=8 --fields=split --fields=columns --align=64 --alloc=sorted \
  --attribute-store=interned "--layout=$root/examples/layouts/compact.layout"; do
  for api in direct userdata bulk; do
    [ "$(digest "$knob" --attributes 2 --callbacks all --lua-api $api)" = "$expected" ] ||
      fail "$knob differs under the $api API"
  done
  [ "$(digest "$knob" --plugin marks.lua)" = "$marked" ] || fail "$knob differs under a plugin"
done

# A plugin's own glyphs are hyphenated alike, whether or not a glyph has room for its minima.
cat >remake.lua <<'LUA'
luatexbase.add_to_callback("hyphenate", function(head)
  for old in node.traverse_id(node.id("glyph"), head) do
    local glyph = node.new("glyph", 1)
    assert(glyph.left == 1 and glyph.right == 1 and glyph.uchyph == 0, "not LuaTeX's defaults")
    old.left, old.right, old.uchyph = glyph.left, glyph.right, glyph.uchyph
    node.free(glyph)
  end
  lang.hyphenate(head)
end, "remake")
LUA
remade=$(digest --plugin remake.lua)
for layout in tex "$root/examples/layouts/compact.layout"; do
  [ "$(digest --plugin remake.lua --layout "$layout")" = "$remade" ] || fail "$layout differs"
done
sed 's/local copy/glyph.attr.next.value = 5 &/' marks.lua >in-place.lua
expect_refusal 'interned attribute list cannot be changed in place' \
  typeset text.txt --plugin in-place.lua --attribute-store interned

# Each node is made once, and so written once; a glyph's unused data is never read.
expect_status 0 "$TSBENCH" layout luatex text.txt --fields split --json use.json --chart use.svg
expect_match 'glyph .* yoffset' "$work/out"
jq -e '.nodes[0] | .kind == "glyph" and ([.fields[].bytes] | add) == .bytes and .made as $made
  | (.fields[] | select(.name == "attr") | .writes == $made and .part == 0)
  and (.fields[] | select(.name == "next") | .reads > $made)
  and (.fields[] | select(.name == "data") | .reads == 0 and .part == 1)' use.json >/dev/null ||
  fail "the counts are wrong: $(jq -c '.nodes[0]' use.json)"
expect_status 0 "$TSBENCH" report use.json --chart again.svg
expect_same use.svg again.svg

# Two runs ask for a new variant at once, and a third finds it.
export TSBENCH_VARIANTS=compiled
knobs=(--layout ./luametatex.layout --fields columns --link-bytes 8 --attribute-store interned
  --attributes 2)
expect_status 2 env PATH=/nowhere "$TSBENCH" typeset text.txt "${knobs[@]}"
expect_match 'the C compiler .* is not installed' "$work/err"
digest "${knobs[@]}" >first 2>first.err &
digest "${knobs[@]}" >second 2>second.err
wait $!
[ "$(cat first second)" = "$expected"$'\n'"$expected" ] || fail "a compiled variant differs"
[ "$(variants)" = 1 ] || fail "the cache holds $(variants) files"
expect_status 0 env PATH=/nowhere "$TSBENCH" typeset text.txt "${knobs[@]}" --callbacks all \
  --hsize 90pt --dump digest
expect_same "$work/out" first
[ ! -s "$work/err" ] || fail "$(cat "$work/err")"
# A file that is cut short or overwritten never reaches the loader.
kept=$(find "$XDG_CACHE_HOME/tsbench/variants" -type f)
cp "$kept" whole.so
for damage in 'head -c 20000' 'tr \110 \000' 'head -c 0'; do
  $damage <whole.so >"$kept"
  expect_status 2 env PATH=/nowhere "$TSBENCH" typeset text.txt "${knobs[@]}"
  expect_match 'has to be compiled' "$work/err"
done
TSBENCH_VARIANTS=genric expect_refusal 'takes generic or compiled' typeset text.txt
XDG_CACHE_HOME=$work/text.txt expect_refusal 'cannot keep a variant' typeset text.txt --align 16
