#!/bin/bash
# Plugins can take the char of a shaped glyph for a code point, and such glyphs change no page.
# shellcheck source=tests/harness.sh
source tests/harness.sh

digest() { "$TSBENCH" typeset --dump digest "$@" 2>"$work/err" || fail "$*: $(cat "$work/err")"; }

cat >"$work/codes.lua" <<'LUA'
local made = 0
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for glyph, char, id in node.traverse_glyph(head) do
    assert(utf8.len(unicode.utf8.char(char)) == 1 and tex.getsfcode(char) and tex.getcatcode(char))
    assert(tex.getuccode(char) and lang.gethjcode(lang.new(0), char))
    if char >= 0x40000 and char < 0xE0000 then
      made = made + 1
      local entry = font.getfont(id).characters[char]
      assert(math.floor(entry.width + 0.5) == glyph.width and entry.unicode ~= char)
      print(utf8.char(table.unpack(type(entry.unicode) == "table" and entry.unicode or { entry.unicode })))
    end
  end
  return true
end, "codes")
luatexbase.add_to_callback("stop_run", function() assert(made > 0, "nothing was shaped") end, "codes")
LUA
printf '%s\n' 'An offi̧cial q̣̇uote, שָׁלוֹם, and か゚ or 辻󠄀 between words.' >"$work/marks.txt"
printf '%b\n' '漢\u200D字と\u200C、あ\u200D\u200Dい「\u200D漢」。\u200D abc\u200D漢\u200Dx' >"$work/joiners.txt"

for text in tests/lua/arabic-word.txt tests/lua/selector.txt "$work"/{marks,joiners}.txt; do
  for shaper in auto harfbuzz; do
    [ "$(digest "$text" --shaper $shaper --plugin tests/lua/lccode.lua --plugin "$work/codes.lua")" = \
      "$(digest "$text" --shaper $shaper)" ] || fail "another page for $text with plugins and $shaper"
  done
  for api in direct userdata bulk; do
    [ "$(digest "$text" --callbacks all --lua-api $api)" = "$(digest "$text")" ] ||
      fail "another page for $text with --callbacks all and $api"
  done
done
digest tests/lua/selector.txt --plugin "$work/codes.lua" >/dev/null
expect_match '^葛󠄀$' "$work/err"
expect_status 0 "$TSBENCH" check tests/lua/lccode.lua tests/lua/arabic-word.txt

# A text cannot reach a shaped glyph by typing its code.
for format in txt tex; do
  printf '%b\n' 'q\u0323\u0307 ab 葛\U000E0100 漢字' >"$work/clean.$format"
  printf '%b\n' '\U000DFFFFq\u0323\u0307 a\U00040000b 葛\U000E0100 漢\U000D0000字' >"$work/typed.$format"
  [ "$(digest "$work/clean.$format")" = "$(digest "$work/typed.$format")" ] ||
    fail "an unassigned code changed the page of typed.$format"
  expect_match 'dropped 3 control or unassigned characters' "$work/err"
done
