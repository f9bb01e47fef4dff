#!/bin/bash
# The libraries other than `node` answer as LuaTeX's do, or refuse; none does nothing in silence.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex
need_modelled_luatex
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex

PROBE_OUT=$work/luatex expect_status 0 tests/reference/luatex-lines "$sample" tests/lua/libraries.lua
expect_match '^after breaking' "$work/luatex"
PROBE_OUT=$work/tsbench expect_status 0 "$TSBENCH" typeset --plugin tests/lua/libraries.lua \
  --dump digest "$sample"
expect_same "$work/luatex" "$work/tsbench"

for code in 'tex.hoffset = "1in"' 'tex.set("global", "voffset", 1)' 'tex.dimen.pagewidth = 5' \
  'tex.pageheight = 0' 'tex.overfullrule = 5' 'tex.setglue("spaceskip", 0, 1)' 'print(tex.lastnodetype)' \
  'print(tex.lists.best_page_break)' 'tex.getcatcode(1, 65)' 'font.id("tenbf")' 'print(status.var_used)' \
  'font.addcharacters(font.current(), {})' 'lang.new():sethjcode(65, 2)' 'pdf.newcolorstack("1 g")' \
  'lang.new():hyphenation("a{b}{c}{d}e")' 'kpse.find_file("cmr10", "pk")' 'token.create(126)' \
  'font.define({ name = "x", characters = { { kerns = { right_boundary = 1 } } } })'; do
  expect_lua_error 'plugin.lua:1: .* is not supported by tsbench' "$code"
done
run_lua 0 'tex.hsize = "1in" assert(tex.pagewidth == tex.sp("3in") - 1) tex.pagewidth = tex.pagewidth'

# A language's hyphens reach the page.
printf 'A well-known long\xC2\xADish, so-called extraordinary hyphenation of old-fashioned words.\n' \
  >"$work/hyphens.txt"
echo 'local language = lang.new(tex.language)
  language:preexhyphenchar(61) language:postexhyphenchar(43)
  language:prehyphenchar(47) language:posthyphenchar(42)' >"$work/hyphens.lua"
for way in --passes={separate,fused} --callbacks=all; do
  options=("$way" --hsize 20pt --plugin "$work/hyphens.lua" "$work/hyphens.txt")
  expect_status 0 "$TSBENCH" typeset --dump lines "${options[@]}"
  for line in 'well=' '\+known' 'long/' '\*ish'; do expect_match "^$line" "$work/out"; done
  expect_status 0 "$TSBENCH" verify "${options[@]}"
done

# What only the back end would show is refused by the back end, and only for what it must draw.
# expect_drawing STATUS CHANGE: writes a PDF in a copy of the main font, `data`, after CHANGE.
expect_drawing() {
  echo "local data = font.getcopy(font.current())
    for _, character in pairs(data.characters) do character.kerns, character.ligatures = {}, {} end
    $2 font.current(font.define(data))" >"$work/drawn.lua"
  expect_status 0 "$TSBENCH" typeset --plugin "$work/drawn.lua" --dump digest "$work/hyphens.txt"
  expect_status "$1" "$TSBENCH" typeset --plugin "$work/drawn.lua" -o "$work/out.pdf" "$work/hyphens.txt"
  [ "$1" = 0 ] || expect_match 'drawing U\+0041 .* is not supported by tsbench' "$work/err"
}
expect_drawing 2 'data.characters[65].commands = { { "char", 66 } }'
expect_drawing 2 'data.slant = 200'
expect_drawing 0 'data.extend, data.characters[90].commands = 1000, { { "char", 66 } }'
expect_drawing 0 'data.characters[65].tounicode, data.characters[119].tounicode = 81, { 88, 89 }'
need_tools pdftotext
pdftotext "$work/out.pdf" "$work/extracted"
expect_match '^Q XYell' "$work/extracted"

# The CJK font is there from the start, and has the metrics of its glyphs.
echo '「漢字」' >"$work/japanese.txt"
echo 'local id, widths = font.max(), {}
  for code, character in next, font.getfont(id).characters do widths[code] = character.width end
  luatexbase.add_to_callback("pre_linebreak_filter", function(head)
    for glyph in node.traverse_glyph(head) do
      assert(glyph.font == id and glyph.width == widths[glyph.char])
      print(tex.fontname(id))
    end
    return true
  end, "metrics")' >"$work/metrics.lua"
expect_status 0 "$TSBENCH" typeset --plugin "$work/metrics.lua" --dump digest "$work/japanese.txt"
expect_match '^IPAexMincho$' "$work/err"
echo 'font.define({ name = "first", characters = {} })
  for id in font.each() do print(id .. " " .. tex.fontname(id)) end' >"$work/defines.lua"
expect_status 0 "$TSBENCH" typeset --plugin "$work/defines.lua" --dump digest "$work/japanese.txt"
expect_match '^2 IPAexMincho$' "$work/err"
expect_status 0 "$TSBENCH" verify --plugin "$work/defines.lua" "$work/japanese.txt"

# kpathsea is loaded only for a search, needs no TeX program, and never finds the plugin itself.
run_lua 0 'assert(not kpse.lookup("plain.tex", { subdir = "none" }))
  assert(kpse.lookup("plain.tex", { subdir = { "none", "plain/base/" } }))'
LD_DEBUG=files run_lua 0 'md5.sum("x")'
! grep -q kpathsea "$work/err" || fail "libkpathsea was loaded for nothing"
LD_DEBUG=files run_lua 0 'kpse.find_file("x")'
expect_match kpathsea "$work/err"
mkdir "$work/here" "$work/there"
echo 'print(require("driver"))' >"$work/here/driver.lua"
echo 'return "from there"' >"$work/there/driver.lua"
expect_status 0 env -C "$work/here" PATH=/nowhere LUAINPUTS=".:$work/there" "$TSBENCH" typeset \
  --plugin driver.lua --dump digest "$work/hyphens.txt"
[ "$(cat "$work/err")" = "from there" ] || fail "the module gave: $(cat "$work/err")"
