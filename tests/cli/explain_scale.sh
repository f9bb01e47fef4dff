#!/bin/bash
source tests/harness.sh
source tests/measuring.sh
excerpt english.txt 12
excerpt japanese.txt 12

for text in english.txt japanese.txt; do
  expect_status 0 "$TSBENCH" explain --rounds 6 --json "$work/$text.json" "$work/$text"
  expect_narrow "$work/out"
  expect_match '^work in Lua +[-+][0-9,.]+ +-?[0-9.]+% ' "$work/out"
  expect_json '[.steps[].factor] == ["back links", "node size", "attributes", "separate passes",
    "empty callbacks", "work in Lua"]
    and (([.steps[].ns] | add) + .start_ns - .end_ns | fabs) < 1
    and (([.steps[].share] | add) - 1 | fabs) < 0.001
    and all(.steps[]; .removed.ratio > 0) and ([.runs[].digest] | unique | length) == 1' "$work/$text.json"
done
# Each step changes its own knobs and no others.
# shellcheck disable=SC2016 # the variables are jq's
expect_json '[.runs[:7][].config] as $c | [range(6) as $i | [$c[$i] | keys[] | select($c[$i][.] != $c[$i + 1][.]) | select(. != "glyph_bytes")]]
  == [["links"], ["layout"], ["attribute_changes", "attributes"], ["passes"], ["callbacks"], ["callbacks"]]' \
  "$work/japanese.txt.json"
expect_json '[.steps[].removed_before_lua] == [false, false, false, true, true, false]' "$work/english.txt.json"

# Memory is exact where time is not: this plugin keeps the square of each paragraph's length.
filter square 'local n = node.length(head) // 8 kept = ("x"):rep(n * n)'
expect_status 1 "$TSBENCH" scale --rounds 1 --plugin "$work/square.lua" --json "$work/scale.json" "$work/english.txt"
expect_match "phase lua is worse than linear in the paragraph's length" "$work/out"
expect_narrow "$work/out"
expect_json '.series[0] | .name == "document" and (.points | length) >= 4
  and .fits[0].memory_exponent < 0.3' "$work/scale.json"
expect_json '.series[1].fits[] | select(.phase == "lua") | .memory_exponent > 1.5' "$work/scale.json"
expect_json '.series[1].fits[] | select(.phase == "break") | .memory_exponent < 1.2' "$work/scale.json"
