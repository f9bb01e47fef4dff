#!/bin/bash
# Line breaks in scripts without spaces, combining marks, overfull lines, and one font to a word.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools jq pdffonts

lines() { "$TSBENCH" typeset --dump lines "$@" 2>"$work/err" | cut -f1 | sed '/^$/d'; }

# expect_one_digest ARGUMENT...
expect_one_digest() {
  local knobs
  for knobs in --layout={tex,luatex,runs}' --passes='{fused,separate} --callbacks=all; do
    # shellcheck disable=SC2086
    "$TSBENCH" typeset --dump digest $knobs "$@" 2>/dev/null
  done >"$work/digests"
  [ "$(sort -u "$work/digests" | wc -l)" = 1 ] || fail "$* gives several digests: $(cat "$work/digests")"
}

words='ภาษา ไทย เขียน ติด กัน โดย ไม่ เว้น วรรค ระหว่าง คำ ดัง นั้น การ ตัด บรรทัด จึง ต้อง ใช้ พจนานุกรม เพื่อ หา ตำแหน่ง ที่ ตัด ได้ อย่าง ถูก ต้อง และ ไม่ ทำให้ ข้อความ ล้น ออก นอก หน้า กระดาษ'
for language in en th; do
  lines --hsize 200pt --lang $language tests/texts/thai.txt >"$work/thai"
  [ "$(wc -l <"$work/thai")" = 4 ] || fail "not 4 lines: $(cat "$work/thai")"
  [[ $(paste -sd' ' "$work/thai") =~ ^${words// / ?}$ ]] || fail "a word is cut: $(cat "$work/thai")"
done
[ "$(echo 'བོད་ཡིག་ནི། ቋንቋ፡ነው።ሌላ (ภาษาไทย)' | lines --hsize 1pt - | paste -sd'|')" = \
  'བོད་|ཡིག་|ནི།|ቋንቋ፡|ነው።|ሌላ|(ภาษา|ไทย)' ] || fail "wrong breaks after signs"
expect_status 0 "$TSBENCH" typeset --hsize 250pt tests/texts/scripts.txt
expect_match '9 paragraphs, 1 page$' "$work/out"
expect_one_digest --hsize 120pt tests/texts/scripts.txt
expect_one_digest --hsize 120pt --attribute-changes 3 tests/texts/scripts.txt
sed 's/ไทย/{\\attribute1=1 &}/; s/ตัด/\\kern0pt &/g' tests/texts/thai.txt >"$work/thai.tex"
lines --hsize 200pt "$work/thai.tex" >"$work/thai-tex"
expect_same "$work/thai" "$work/thai-tex"
expect_one_digest --hsize 200pt "$work/thai.tex"

# Other texts do not pay for the library.
LD_DEBUG=files "$TSBENCH" typeset tests/texts/thai.txt >"$work/loaded" 2>&1
expect_match libicuuc "$work/loaded"
LD_DEBUG=files "$TSBENCH" typeset japanese.txt >"$work/loaded" 2>&1
! grep -q libicu "$work/loaded" || fail "ICU is loaded for Japanese"

printf '%b\n\n' 'x in\u0332teresting a \u0301b c-\u0301d q\u00AD\u0301e f\u200B \u0301g h \u00A0\u0301i' \
  '雨\u0301だ。\uFE0F葛\U000E0100\u20DDあ\u302Aい \u3099う' 'x ि क-ि' >"$work/marks.txt"
for shaper in auto builtin harfbuzz; do
  lines --hsize 1pt --shaper $shaper "$work/marks.txt" >"$work/marks"
  expect_match '^ing$' "$work/marks"
  ! grep -P '^\p{M}' "$work/marks" || fail "a line starts with a mark under $shaper"
done
grep -v 葛 "$work/marks.txt" >"$work/western-marks.txt"
expect_one_digest --hsize 1pt "$work/western-marks.txt"

printf '%060d and %060d\n\nShort.\n' 0 0 >"$work/wide.txt"
cat >"$work/own-breaks.lua" <<'LUA'
luatexbase.add_to_callback("linebreak_filter", function(head)
  tex.linebreak(node.copy_list(head), { hsize = 1 })
  return (tex.linebreak(head))
end, "own breaks")
LUA
for knob in --layout=runs --callbacks=all --plugin="$work/own-breaks.lua"; do
  expect_status 0 "$TSBENCH" typeset --hsize 200pt "$knob" "$work/wide.txt"
  expect_match '; 2 overfull lines$' "$work/out"
done
expect_status 0 "$TSBENCH" typeset --hsize 200pt --dump digest "$work/wide.txt"
expect_match 'warning: .*2 overfull lines' "$work/err"
expect_status 0 "$TSBENCH" --hsize 200pt --layout tex --rounds 1 --cache off --json - "$work/wide.txt"
[ "$(jq '[.. | .overfull_lines? | numbers] == [2]' "$work/out")" = true ] || fail "no count in the result"

# fonts_of TEXT: how many fonts set it.
fonts_of() { echo "$1" | "$TSBENCH" typeset -o - - 2>/dev/null | pdffonts - | tail -n +3 | wc -l; }
for text in 'Η Αθήνα ΕΛΛΑΔΑ Ἐν Λόγος' Eʋegbe $'of\u00ADfɔɔffice' office; do
  [ "$(fonts_of "$text")" = 1 ] || fail "'$text' is set in several fonts"
done
[ "$(fonts_of 'the-Eʋegbe')" = 2 ] || fail "a word took its neighbour along"
