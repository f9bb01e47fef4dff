#!/usr/bin/env bash
# The lines equal LuaTeX's, in text and width, and upTeX's: on the bundled texts and the real books.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex uptex
corpora=$(dirname "$TSBENCH")/share/tsbench/corpora

# same_as_luatex TEXT HSIZE [FONT]
same_as_luatex() {
  local font=()
  [ -z "${3-}" ] || font=(--font "$3")
  HSIZE=$2 FONT=${3-} tests/reference/luatex-lines "$1" >"$work/expected"
  "$TSBENCH" typeset "$1" --hsize "$2" "${font[@]}" --dump lines >"$work/lines"
  expect_same "$work/expected" "$work/lines"
}

# Puts each paragraph on one row, without widths.
by_paragraph() { cut -f1 | awk 'BEGIN { RS = "" } { gsub(/\n/, "|"); print }'; }

same_as_uptex() {
  tests/reference/uptex-lines "$1" "$2" | by_paragraph >"$work/expected"
  "$TSBENCH" typeset "$1" --hsize "$2" --dump lines | by_paragraph >"$work/all"
  paste "$work/expected" "$work/all" | awk -F'\t' '{ print $1 == "SKIPPED" ? $1 : $2 }' >"$work/lines"
  grep -qv SKIPPED "$work/expected" || fail "upTeX skipped every paragraph of $1"
  expect_same "$work/expected" "$work/lines"
}

head -400 "$corpora/english.txt" >"$work/english.txt"
echo "A well-known self-contradictory shelfful of difficult office waffles---affluent, baffling--" \
  "stuff, -foo 12-34 12--34 word,---next a-b/hyphenation a-(hyphenation) typography/representation." \
  >>"$work/english.txt"
for hsize in 400pt 200pt 90pt 30pt; do same_as_luatex "$work/english.txt" $hsize; done
# Unlike Latin Modern, this font kerns letters with hyphens.
same_as_luatex "$work/english.txt" 120pt "$(fc-match -f '%{file}' 'Noto Serif')"

same_with_plugin() {
  HSIZE=$2 tests/reference/luatex-lines "$work/english.txt" "$1" >"$work/expected"
  "$TSBENCH" typeset "$work/english.txt" --hsize "$2" --plugin "$1" --dump lines >"$work/lines"
  expect_same "$work/expected" "$work/lines"
}
for hsize in 400pt 150pt; do same_with_plugin tests/lua/reshape-paragraphs.lua $hsize; done
! luatex_is_modelled || same_with_plugin tests/lua/own-discretionaries.lua 150pt

# The reference skips paragraphs with Western characters.
sed 's/[ -~]//g' "$corpora/japanese.txt" | sed -n 1,300p >"$work/japanese.txt"
for hsize in 400pt 125pt; do same_as_uptex "$work/japanese.txt" $hsize; done

if have_books; then
  for hsize in 400pt 200pt; do
    for book in "$books"/clean/en-*.txt; do same_as_luatex "$book" $hsize; done
    for book in "$books"/clean/ja-*.txt; do same_as_uptex "$book" $hsize; done
  done
fi
