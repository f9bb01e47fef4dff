#!/bin/bash
# The peers do the same job as tsbench, whatever the text and the names hold.
source tests/harness.sh
need_tools gnuplot hyperfine jq luatex pdftex uptex
corpora=$(dirname "$TSBENCH")/share/tsbench/corpora
hostile="it's \"\$(touch pwned)\" \`touch pwned\` {x} %s \\relax 日本"
mkdir "$work/$hostile" "$work/a folder"
export TMPDIR="$work/a folder"
cd "$work"

# race ARGUMENT...: leaves result.json.
race() { expect_status 0 "$TSBENCH" peers --rounds 1 --json result.json "$@"; }
expect_json() { jq -e "$1" result.json >/dev/null || fail "not $1:"$'\n'"$(cat "$work/out")"; }
same_pages='.skipped == [] and ([.engines[].pages] | unique | length == 1 and .[0] > 1)'

# TeX would stop at this paragraph, or set no more, if it took it for code.
text=$hostile/$hostile.txt
{
  printf '%s\n' '\end \undefined } { $ & # ^^M _ % ~ \directlua{os.exit(1)}'
  head -30 "$corpora/english.txt"
} >"$text"
race "$text" --peers pdftex,luatex,luaotfload --layout runs --passes fused --hsize 200pt
expect_json "$same_pages"
expect_json '[.engines[].name] == ["tsbench", "pdftex", "luatex", "luaotfload"]'
expect_json '(.engines[1].whole.ns / .engines[0].whole.ns / .comparisons[0].whole.ratio - 1 | fabs) < 1e-6'
expect_json '.engines[1] | .typesetting == null or (.whole.ns - .startup.ns - .typesetting.ns | fabs) < 10'
expect_match '^pdfTeX: always Latin Modern' "$work/out"
expect_status 0 "$TSBENCH" report result.json --chart peers.svg --csv peers.csv
expect_match pdfTeX peers.svg
expect_match '^pdfTeX,pdfTeX 3\.14' peers.csv

race - --peers pdftex --layout tex --backend pdf <"$text"
expect_json "$same_pages and .pdf"

head -20 "$corpora/japanese.txt" >japanese.txt
race japanese.txt --peers uptex,luatex --callbacks spacing
expect_json "$same_pages"
expect_json '.engines[2].label == "LuaTeX spacing"'

# Both engines load a plugin: this one halves the page.
echo 'tex.vsize = tex.vsize // 2' >"$hostile/$hostile.lua"
race "$text" --plugin "$hostile/$hostile.lua"
expect_json "$same_pages and .engines[0].pages > 7 and .engines[1].label == \"LuaTeX +plugin\""

# A peer that does not fit, fails or is missing is skipped with its reason.
race japanese.txt --peers pdftex --layout tex
expect_match 'skipped pdfTeX: .*Western' "$work/out"
mkdir bin
ln -s "$(command -v hyperfine)" "$(command -v setsid)" bin
printf '#!/bin/sh\necho "out of ink" >&2; exit 3\n' >bin/typst
chmod +x bin/typst
expect_status 0 env PATH="$work/bin" "$TSBENCH" peers --rounds 1 --layout tex "$text"
expect_match 'skipped XeTeX: .*texlive-xetex' "$work/out"
expect_match 'skipped Typst: .*status 3: out of ink' "$work/out"

expect_refusal "unknown value 'troff' for --peers.*pdftex" peers --peers pdftex,troff "$text"
expect_refusal 'one value for --backend' peers --backend none,pdf "$text"
expect_refusal 'TeX input' peers --format tex "$text"
[ ! -e pwned ] || fail "a name was run as a command"
[ -z "$(ls -A "$TMPDIR")" ] || fail "left behind: $(ls -A "$TMPDIR")"
