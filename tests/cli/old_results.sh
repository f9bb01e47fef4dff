#!/bin/bash
# Results that a release saved still open, whole. Beside each is the report that the release printed.
source tests/harness.sh
source tests/measuring.sh
need_tools gnuplot
old=tests/results/0.1.0

figures() { grep -oE '[0-9][0-9,.]*[0-9]' "$1" | sort; }

for name in measure one-round explain scale micro peers check profile compare; do
  expect_status 0 "$TSBENCH" report "$old/$name.json" --csv "$work/$name.csv" \
    --markdown "$work/$name.md" --html "$work/$name.html"
  cp "$work/out" "$work/$name.txt"
  [ "$name" = check ] || lost=$(comm -23 <(figures "$old/$name.txt") <(figures "$work/out"))
  [ -z "${lost-}" ] || fail "the report of $name has lost: $lost"
done
expect_match 'leak.lua:[0-9]+: leak' "$work/check.txt"
expect_match 'slow-forced-gc.lua:[0-9]+: forced-gc' "$work/profile.txt"
expect_match '<svg' "$work/measure.html"

# So do those that a Windows shell saved.
for encoding in UTF-8 UTF-16LE; do
  printf '\uFEFF' | cat - "$old/measure.json" | iconv -t $encoding >"$work/marked.json"
  expect_status 0 "$TSBENCH" report "$work/marked.json"
  expect_same "$work/measure.txt" "$work/out"
done

# That release said `same` of any interval that held 1.
jq '.runs[1].versus_baseline = {ratio: 1.26, low: 0.98, high: 1.4, verdict: "same"}' \
  "$old/one-round.json" >"$work/wide.json"
expect_status 0 "$TSBENCH" report "$work/wide.json" --csv "$work/wide.csv"
expect_match '1.26× +0.98–1.40 +unclear' "$work/out"
expect_match ',0.98,1.4,unclear,' "$work/wide.csv"

for name in measure explain profile; do
  expect_status 0 "$TSBENCH" compare "$old/$name.json" "$old/$name.json" --fail-above 5% --json -
  expect_json "(.pairs | length) == $(jq '.runs | length' "$old/$name.json") and .warnings == []
    and all(.pairs[]; .counts_are_equal and .change.ratio > 0.99 and .change.ratio < 1.01)"
done

# Today's runs find their partners, whatever knobs have come since.
excerpt english.txt 6
quickly --layout luatex,tex "$work/english.txt"
cp "$work/out" "$work/measure.json"
expect_status 1 "$TSBENCH" profile tests/faults/slow-forced-gc.lua "$work/english.txt" --rounds 1 \
  --json "$work/profile.json"
for name in measure profile; do
  expect_status 0 "$TSBENCH" compare "$old/$name.json" "$work/$name.json" --json -
  expect_json "([.pairs[].old_ns] | sort) == $(jq -c '[.runs[].ns] | sort' "$old/$name.json")
    and all(.warnings[]; test(\"only the\") | not)"
  # A profile now runs like LuaTeX, which that release's did not.
  expect_json "any(.warnings[]; test(\"configurations\")) == (\"$name\" == \"profile\")"
done
