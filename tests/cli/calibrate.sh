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
expect_json '[.totals[].name] == ["pdfTeX", "LuaTeX"] and (.factors | length) == 8'
expect_json '[.totals[1], .factors[]] | all(.model_pages == .engine_pages)'
expect_json '.totals[1].engine_pages < .factors[0].engine_pages'
expect_json '.totals[1] | .predicted.ns > 0 and .measured.ns > 0'
expect_json '(.samples < 100) == (.skipped | map(.label) == ["the phases"])'

jq 'def row($name; $model; $real): {name: $name, predicted: {ns: $model}, measured: {ns: $real}};
  .totals = [row("near"; 119; 100), row("far"; 121; 100)]
  | .factors = [row("small"; 11; 2), row("saving"; -70; -100), row("noisy"; 20; 50)]
  | .factors[2] |= (.predicted += {ns_low: 10, ns_high: 30} | .measured += {ns_low: 35, ns_high: 60})' result.json >made-up.json
expect_status 0 "$TSBENCH" report made-up.json --chart chart.svg --csv table.csv
expect_match '^near .* \+19% +close' "$work/out"
expect_match '^far .* \+21% +off' "$work/out"
expect_match '^small .* \+9\.0 +- +close' "$work/out"
expect_match '^saving .* -30% +off' "$work/out"
expect_match '^noisy .* unclear' "$work/out"
expect_match 'saving' chart.svg
expect_match '^far,121,' table.csv

printf '%s\n' '\count1=1 a' >input.tex
expect_refusal 'takes a plain text' calibrate input.tex
