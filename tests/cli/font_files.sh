#!/bin/bash
# A damaged font is refused, and neither it nor a WOFF file hides a sound one.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools python3 fc-match

text=tests/texts/titled.txt
roman=$(fc-match -f '%{file}' ':postscriptname=LMRoman10-Regular:fontformat=CFF')
serif=$(fc-match -f '%{file}' ':postscriptname=NotoSerif-Regular')

# rewrite HOW FONT [TAG]: prints the font as WOFF, with a table zeroed, or without it.
rewrite() {
  python3 - "$@" <<'PYTHON'
import struct, sys
how, font = sys.argv[1], bytearray(open(sys.argv[2], "rb").read())
count = struct.unpack_from(">H", font, 4)[0]
records = [struct.unpack_from(">4sIII", font, 12 + 16 * index) for index in range(count)]
if how == "woff":
    start, directory, data = 44 + 20 * count, b"", b""
    for tag, checksum, offset, length in records:
        directory += struct.pack(">4sIIII", tag, start + len(data), length, length, checksum)
        data += font[offset:offset + length] + bytes(-length % 4)
    font = struct.pack(">4s4sIHHI24x", b"wOFF", font[:4], start + len(data), count, 0,
                       12 + 16 * count + len(data)) + directory + data
for index, (tag, _, offset, length) in enumerate(records):
    if [tag.decode().strip()] != sys.argv[3:]:
        continue
    if how == "zero":
        font[offset + length // 2:offset + length] = bytes(length - length // 2)
    else:
        font[15 + 16 * index] += 1
sys.stdout.buffer.write(font)
PYTHON
}

for font in "$roman" "$serif"; do
  for length in 20 5000 -100; do
    head -c $length "$font" >"$work/font"
    expect_refusal 'font is cut short' typeset --font "$work/font" $text
  done
  for table in hmtx cmap GPOS; do
    rewrite zero "$font" $table >"$work/font"
    expect_refusal "is damaged: its '$table' table" typeset --cjk-font "$work/font" $text
  done
done
rewrite zero "$roman" CFF >"$work/font"
expect_refusal "is damaged: its 'CFF ' table" typeset --font "$work/font" $text
rewrite drop "$serif" hmtx >"$work/font"
expect_refusal "has no 'hmtx' table" typeset --font "$work/font" $text

echo 'Он ушёл.' >"$work/russian.txt"
mkdir "$work/fonts"
export FONTCONFIG_FILE=$work/fonts.conf
echo "<fontconfig><dir>$work/fonts</dir></fontconfig>" >"$FONTCONFIG_FILE"
digests() {
  "$TSBENCH" typeset --dump digest --font 'Noto Serif' $text
  "$TSBENCH" typeset --dump digest "$work/russian.txt"
} 2>/dev/null

cp "$serif" "$work/fonts/m.ttf"
digests >"$work/expected"
for name in a z; do
  rewrite woff "$serif" >"$work/fonts/$name.woff"
  rewrite zero "$serif" hmtx >"$work/fonts/$name.ttf"
done
[ "$(fc-list | wc -l)" = 5 ] || fail "fontconfig does not list the unusable fonts"
digests >"$work/found"
expect_same "$work/expected" "$work/found"
rm "$work/fonts/m.ttf"
expect_refusal 'a.ttf is damaged' typeset --font 'Noto Serif' $text
rm "$work"/fonts/*.ttf
expect_refusal 'a.woff is a WOFF font' typeset --font 'Noto Serif' $text

# Where its settings cannot be read to their end, fontconfig turns to the system's fonts.
"$TSBENCH" typeset --dump digest --font "$serif" $text >"$work/expected"
for fault in '<dir' "<include>$work/absent.conf</include>"; do
  echo "<fontconfig><cachedir>$work/cache</cachedir>$fault</fontconfig>" >"$FONTCONFIG_FILE"
  "$TSBENCH" typeset --dump digest --font 'Noto Serif' $text >"$work/found" 2>"$work/errors" ||
    fail "$(cat "$work/errors")"
  expect_same "$work/expected" "$work/found"
done
