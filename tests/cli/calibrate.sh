#!/bin/bash
# calibrate gives both sides the same job, and judges each prediction by its measurement.
source tests/harness.sh
need_tools gnuplot jq luatex pdftex
corpora=$(dirname "$TSBENCH")/share/tsbench/corpora
cd "$work"
expect_json() { jq -e "$1" result.json >/dev/null || fail "not $1:"$'\n'"$(cat "$work/out")"; }

# In a narrow column, each switch of a pass changes the number of pages.
head -60 "$corpora/english.txt" >text.txt
expect_status 0 "$TSBENCH" calibrate text.txt --hsize 70pt --rounds 1 --json result.json
expect_json '[.totals[].name] == ["pdfTeX", "LuaTeX"] and (.factors | length) == 9'
expect_json '[.totals[1], .factors[]] | all(.model_pages == .engine_pages)'
expect_json '.totals[1].engine_pages < .factors[0].engine_pages'
expect_json '.totals[1] | .predicted.ns > 0 and .measured.ns > 0'
expect_json '[.skipped[].label] == ["the phases"] and .factors[0].glyphs == .totals[1].glyphs'
expect_match '^LuaTeX .* unclear' "$work/out"

jq 'def row($name; $model; $real): {name: $name, predicted: {ns: $model}, measured: {ns: $real, ns_low: $real, ns_high: $real}};
  .totals = [row("near"; 119; 100), row("far"; 121; 100)]
  | .factors = [row("small"; 11; 2), row("saving"; -70; -100), row("noisy"; 20; 50)]
  | .factors[0].excerpt = true | .factors[0].model_pages = 3 | .factors[0].engine_pages = 9
  | .factors[2] |= (.predicted += {ns_low: 10, ns_high: 30} | .measured += {ns_low: 35, ns_high: 60})' result.json >made-up.json
expect_status 0 "$TSBENCH" report made-up.json --chart chart.svg --csv table.csv
expect_match '^near .* \+19% +close' "$work/out"
expect_match '^far .* \+21% +off' "$work/out"
expect_match '^small .* \+9\.0 +- +close' "$work/out"
expect_match '^saving .* -30% +off' "$work/out"
expect_match '^noisy .* unclear' "$work/out"
expect_match 'saving' chart.svg
expect_match '^totals,far,121,,,100,100,100,off' table.csv
for file in "$work/out" chart.svg; do
  expect_match 'On the first 3 pages only: small' "$file"
  expect_match 'small: the model set 3 pages, and the engine 9' "$file"
  expect_match 'Left out: the phases' "$file"
done

# The probe's sort leaves LuaTeX giving out nodes in address order.
cat >sorted.lua <<'LUA'
local sort = assert(package.loadlib(os.getenv("PROBE"), "probe_sort_free_lists"))
local nodes = {}
for index = 1, 500 do nodes[index] = node.direct.new("glyph") end
for index = 1, 500 do node.direct.free(nodes[index * 7 % 500 + 1]) end
sort()
for index = 1, 500 do nodes[index] = node.direct.new("glyph") end
for index = 2, 500 do assert(nodes[index - 1] < nodes[index]) end
LUA
PROBE=$(dirname "$TSBENCH")/lib/tsbench/probe.so expect_status 0 luatex --shell-escape \
  --interaction=nonstopmode '\directlua{dofile("sorted.lua")}\end'

printf '%s\n' '\count1=1 a' >input.tex
expect_refusal 'takes a plain text' calibrate input.tex
