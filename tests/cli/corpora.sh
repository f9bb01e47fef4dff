#!/bin/bash
# The bundled texts have the promised shape, and the default fonts cover them.
source tests/harness.sh
corpora=$(dirname "$TSBENCH")/share/tsbench/corpora

lengths=$(lua5.4 -e 'for line in io.lines() do print(utf8.len(line)) end' <"$corpora/japanese.txt")
[ "$(uniq -c <<<"$lengths" | xargs)" = "1000 300" ] || fail "not 1,000 paragraphs of 300"
[ "$(sort -u "$corpora/japanese.txt" | wc -l)" = 1000 ] || fail "a paragraph repeats"

# expect_covered FAMILY SENTENCES
expect_covered() {
  hb-shape --text-file="$2" --no-glyph-names "$(fc-match -f '%{file}' "$1")" >"$work/glyphs"
  ! grep -q '[[|]0=' "$work/glyphs" || fail "$1 lacks a character of $2"
}
expect_covered IPAexMincho corpora/sentences/japanese.txt
expect_covered 'Latin Modern Roman' corpora/sentences/english.txt
