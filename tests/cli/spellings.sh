#!/bin/bash
# An option's value may be typed in any case, and with blanks.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools jq

digest() { "$TSBENCH" typeset --dump digest tests/texts/titled.txt "$@"; }

expected=$(digest --hsize 7.5cm)
[ "$expected" != "$(digest)" ] || fail "--hsize has no effect"
for length in 7.5CM '7.5 cm' ' +7.5Cm ' 7,5cm; do
  [ "$(digest --hsize "$length")" = "$expected" ] || fail "'$length' is not 7.5cm"
done
[ "$(digest --hsize 20cc)" = "$(digest --hsize 16829780sp)" ] || fail "20cc is not TeX's"
[ "$(digest --paragraphs Blank_Lines --lang en_US.UTF-8)" = "$(digest --paragraphs blank-lines)" ] ||
  fail "a choice is misread"
expect_refusal "not '1,000pt'" typeset --hsize 1,000pt english.txt
expect_refusal "not '1 4cm'" typeset --hsize '1 4cm' english.txt
expect_refusal "whole number" typeset --attributes 1.5 english.txt

layouts() {
  "$TSBENCH" --rounds ' 1' --cache OFF --json - --layout "$1" tests/texts/titled.txt |
    jq -r '[.. | .layout? | strings] | join(" ")'
}
for list in 'tex, luatex' 'TeX,LuaTeX' ' tex , luatex '; do
  [ "$(layouts "$list")" = 'tex luatex' ] || fail "'$list' gives $(layouts "$list")"
done
[ "$(layouts ALL)" = 'luatex tex luametatex runs' ] || fail "ALL is not all"
