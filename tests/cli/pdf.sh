#!/bin/bash
# A PDF is valid, holds its text, shows what plugins draw, and is the same every time.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools qpdf pdftotext pdffonts pdftoppm

# make_pdf TEXT [OPTION...]: writes $work/out.pdf.
make_pdf() {
  expect_status 0 "$TSBENCH" typeset "$@" -o "$work/out.pdf"
  qpdf --check "$work/out.pdf" >"$work/check" || fail "qpdf: $(cat "$work/check")"
  pdftotext "$work/out.pdf" /dev/null 2>"$work/check"
  [ ! -s "$work/check" ] || fail "pdftotext: $(cat "$work/check")"
}

pdf_text() { pdftotext -raw -nopgbrk "$work/out.pdf" -; }

# expect_lines TEXT [OPTION...]: the PDF's text is that of the lines, blanks aside.
expect_lines() {
  make_pdf "$@"
  pdf_text | tr -d ' \n' >"$work/extracted"
  "$TSBENCH" typeset "$@" --dump lines 2>/dev/null | cut -f1 | tr -d ' \n' >"$work/set"
  cmp -s <(sed 's/\xE3\x80\x80//g' "$work/extracted") <(sed 's/\xE3\x80\x80//g' "$work/set") ||
    fail "the PDF of $1 does not give its text back"
}

# pixel X Y: the colour at that many points from the page's top left corner.
pixel() {
  pdftoppm -r 72 -x "$1" -y "$2" -W 1 -H 1 -f "${3:-1}" -l "${3:-1}" "$work/out.pdf" |
    tail -c 3 | od -An -tx1 | tr -d ' '
}

# Words stay apart and ligatures give their letters, in a line that is stretched and one that is not.
printf 'The difficult (office) of \\AVATAR, “waffles”—naïve @ Тонкие = губы.\n' >"$work/western.txt"
make_pdf "$work/western.txt" --hsize 200pt
pdf_text | paste -sd ' ' | sed 's/- //' >"$work/extracted"
expect_same "$work/extracted" "$work/western.txt"

# Every ASCII character at the start, in the middle and at the end of a justified line.
for code in {33..126}; do
  character=$(printf '%b' "\\x$(printf %x "$code")")
  printf '%s%s %s%s ' "$character" word word "$character"
done >"$work/ascii.txt"
for font in LMRoman10-Regular IPAexMincho; do
  for width in 70pt 90pt 110pt; do expect_lines "$work/ascii.txt" --font "$font" --hsize "$width"; done
done

# More characters than one-byte codes; CFF and TrueType outlines, both subset; the same bytes always.
expect_lines mixed.txt
pdffonts "$work/out.pdf" >"$work/fonts"
expect_match '\+LMRoman10-Regular +CID Type 0C .* yes yes yes' "$work/fonts"
expect_match '\+IPAexMincho +CID TrueType .* yes yes yes' "$work/fonts"
cp "$work/out.pdf" "$work/first.pdf"
make_pdf mixed.txt --layout runs --passes fused
expect_same "$work/out.pdf" "$work/first.pdf"
expect_lines mixed.txt --shaper harfbuzz --hsize 100pt
expect_lines mixed.txt --font IPAexMincho
make_pdf mixed.txt --outlines
if cmp -s "$work/out.pdf" "$work/first.pdf"; then fail "--outlines drew nothing"; fi

# A CID-keyed face of a collection.
fc-list -q 'Noto Serif CJK SC' || skip 'Noto Serif CJK SC is not installed'
printf '这是“汉字”，한국어。\n' >"$work/chinese.txt"
expect_lines "$work/chinese.txt" --font 'Noto Serif CJK SC'
expect_match 'NotoSerifCJKsc-Regular' <(pdffonts "$work/out.pdf")

# A character that no font has is named, and keeps its text.
printf 'a\xF4\x8F\xBF\xB0b\n' >"$work/missing.txt"
make_pdf "$work/missing.txt"
expect_match 'no font has 1 character.*U\+10FFF0' "$work/err"
expect_match $'\xF4\x8F\xBF\xB0' <(pdf_text)
cat "$work/missing.txt"{,,} | expect_status 0 "$TSBENCH" typeset -
expect_match 'no font has 3 characters of the text \(1 distinct\): U\+10FFF0' "$work/err"

# Right-to-left text comes back in logical order.
printf 'السَّلَامُ عليكم ورحمة\n' >"$work/arabic.txt"
make_pdf "$work/arabic.txt"
grep -q 'no font has' "$work/err" || expect_match 'عليكم ورحمة' <(pdftotext "$work/out.pdf" -)

# A rule in a pushed colour, which lasts to the next page; a literal; a font that a plugin defines.
cat >"$work/draw.lua" <<'LUA'
local function whatsit(kind, fields)
  local made = node.new("whatsit", kind)
  for name, value in pairs(fields) do made[name] = value end
  return made
end
local pushed = false
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local rule = node.new("rule")
  rule.width, rule.height, rule.depth = tex.sp("20pt"), tex.sp("8pt"), 0
  local indent = head.next
  node.insert_after(head, indent, whatsit("pdf_literal", { data = "q 0 0 1 rg 50 0 20 8 re f Q" }))
  node.insert_after(head, indent, rule)
  if not pushed then
    node.insert_after(head, indent, whatsit("pdf_colorstack", { stack = 0, command = 1, data = "1 0 0 rg" }))
  end
  pushed = true
  return head
end, "draw")
local body = font.getfont(font.current())
local a = body.characters[0x61]
font.current(font.define({
  name = "renamed", filename = body.filename, size = body.size, parameters = body.parameters,
  characters = { [0x7A] = { index = a.index, width = a.width, height = a.height, tounicode = "00510052" } },
}))
LUA
printf 'zz\n\n\fz\n' >"$work/drawn.txt"
make_pdf "$work/drawn.txt" --plugin "$work/draw.lua"
[ "$(pixel 90 78)" = ff0000 ] || fail "no red rule"
[ "$(pixel 160 78)" = 0000ff ] || fail "no blue literal"
[ "$(pixel 90 78 2)" = ff0000 ] || fail "the colour ended with the page"
expect_match '^QRQR$' <(pdf_text)

# A failed run leaves the older file.
cp "$work/out.pdf" "$work/first.pdf"
echo 'font.current(font.define({ name = "bare", size = 655360, characters = { [0x7A] = { width = 1 } } }))' \
  >"$work/bare.lua"
expect_refusal 'the font bare has no file' typeset "$work/drawn.txt" --plugin "$work/bare.lua" -o "$work/out.pdf"
expect_same "$work/out.pdf" "$work/first.pdf"

if have_books; then
  for book in "$books"/clean/*.txt; do
    head -n 200 "$book" >"$work/book.txt"
    expect_lines "$work/book.txt"
  done
fi
