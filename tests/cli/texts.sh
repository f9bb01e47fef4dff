#!/bin/bash
# Files as people save them typeset as the clean file does.
# shellcheck source=tests/harness.sh
source tests/harness.sh

digest() { "$TSBENCH" typeset --dump digest "$@" 2>"$work/err"; }

# check_saved CLEAN WRAPPER...: the wrapper hard-wraps standard input.
check_saved() {
  local clean=$1 expected saved
  shift
  expected=$(digest "$clean")
  { printf '\xEF\xBB\xBF' && sed 's/$/ \t\r/' "$clean"; } >"$work/saved-windows"
  tr '\n ' '\r\t' <"$clean" | head -c -1 >"$work/saved-mac"
  sed '/^$/d' "$clean" >"$work/saved-lines"
  sed 's/$/\n\n/' "$clean" | "$@" >"$work/saved-wrapped"
  for saved in "$work"/saved-*; do
    [ "$(digest "$saved")" = "$expected" ] || fail "${saved##*/} differs from $clean"
  done
  [ "$(iconv -t UTF-16 "$clean" | digest --encoding UTF-16 -)" = "$expected" ] || fail "UTF-16 differs"
}

bundled=$(dirname "$TSBENCH")/share/tsbench/corpora
check_saved "$bundled/english.txt" fold -s -w 72
grep -v '[ -~]' "$bundled/japanese.txt" | sed '/^$/d' >"$work/japanese.txt"
check_saved "$work/japanese.txt" sed -E 's/(.{35})(.)/\1\n\2/g'

# expect_unwrapped CLEAN WRAPPED: both may hold \n.
expect_unwrapped() {
  [ "$(printf '%b' "$1" | digest -)" = "$(printf '%b\n\n' "$2" | digest --paragraphs blank-lines -)" ] ||
    fail "'$2' is not read as '$1'"
}
expect_unwrapped 'A well-known cat—a grey--one.' 'A well-\nknown cat—\na grey--\none.'
expect_unwrapped 'Both pre- and post-war - or not — at all.' 'Both pre-\nand post-war -\nor not —\nat all.'
expect_unwrapped 'Ein- und Ausgang in Hohen-Cremmen.' 'Ein- und Ausgang in Hohen-\nCremmen.'
expect_unwrapped 'Wait— no— stop— now.' 'Wait— no— stop—\nnow.'
mixed='ある晴れた日の朝のこと、彼は始めて illusion から目ざめ、Good morning と言ってTokyo駅へ歩いて行った。'
for width in {5..11}; do
  for margin in '' '  '; do
    expect_unwrapped "$mixed" "$(sed -E "s/.{$width}/&$margin\n/g" <<<"$mixed")"
  done
done

expect_status 0 "$TSBENCH" typeset tests/texts/indented.txt
expect_match ' 3 paragraphs' "$work/out"
expect_status 0 "$TSBENCH" typeset tests/texts/titled.txt
expect_match ' 4 paragraphs' "$work/out"
expect_status 0 "$TSBENCH" typeset --hsize 1000pt --dump lines tests/texts/joins.txt
expect_match 'its short- to medium-term plan through 1914–1918, and' "$work/out"
{ printf 'Title\n\n' && sed '/^$/d; s/^/    /' "$bundled/english.txt" | fold -s -w 72; } >"$work/indented.txt"
[ "$(digest "$work/indented.txt")" = "$({ printf 'Title\n\n' && cat "$bundled/english.txt"; } | digest -)" ] ||
  fail "indented paragraphs differ"

printf 'Fine.\n\nCaf\xE9.\n' >"$work/latin1.txt"
expect_refusal 'line 3 .*--encoding' typeset "$work/latin1.txt"
expect_refusal 'unknown language' typeset --lang xx english.txt
truncate -s 300M "$work/huge.txt"
expect_refusal 'limit of 256 MB' typeset "$work/huge.txt"
echo 'Он ушёл рано утром.' | expect_status 0 "$TSBENCH" typeset -
expect_match 'patterns do not cover the Cyrillic script' "$work/err"

if have_books; then
  check_saved "$books/clean/de-fontane-effi-briest.txt" fold -s -w 72
  book=$books/clean/ja-arishima-aru-onna.txt
  [ "$(sed -E 's/.{40}/&\n/g; s/\n$//' "$book" | digest -)" = "$(digest "$book")" ] || fail "cut $book differs"
  expect_status 0 "$TSBENCH" typeset "$books/raw/gutenberg-11-0-alice.txt"
  expect_match '\b881 paragraphs' "$work/out"
  expect_status 0 "$TSBENCH" typeset --format aozora --dump lines "$books"/raw/aozora-127*
  expect_match '^ある日の暮方の事である。一人の下人が、羅生門の下で' "$work/out"
  ! grep -q '[《｜＃※]\|底本' "$work/out" || fail "markup is left"
fi
