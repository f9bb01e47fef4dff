#!/bin/bash
source tests/harness.sh
source tests/measuring.sh
excerpt english.txt 12
excerpt japanese.txt 12

for text in english.txt japanese.txt; do
  expect_status 0 "$TSBENCH" explain --rounds 2 --json "$work/$text.json" "$work/$text"
  expect_narrow "$work/out"
  expect_match '^work in Lua +[-+][0-9,.]+ +-?[0-9.]+% ' "$work/out"
  expect_json 'all(., .lua, .faster; (([.steps[].ns] | add) + .start_ns - .end_ns | fabs) < 1
      and (([.steps[].share] | add) - 1 | fabs) < 0.001)
    and all(.steps[]; .removed.ratio > 0) and ([.runs[].digest] | unique | length) == 1' "$work/$text.json"
done
# Each step changes its own knob and no other, and the first walk's ends are the two engines.
quickly --like pdftex,luatex "$work/english.txt"
# shellcheck disable=SC2016 # the variables are jq's
expect_json '[.runs[].config | del(.like, .glyph_bytes, .attribute_changes, .lua_heap)] as $c
  | def one_each($first): [$first, .steps[].run] as $r | [.steps[] | [.knob]]
    == [range(.steps | length) as $i | [$c[0] | keys[] | select($c[$r[$i]][.] != $c[$r[$i + 1]][.])]];
  .steps[-1].run as $luatex | one_each(0) and all(.lua, .faster; one_each($luatex))
  and [.runs[0, $luatex].config] == '"$(jq -c '[.runs[].config]' "$work/out")" "$work/english.txt.json"
expect_json '[.steps[] | select(.removed_with_others).factor] == ["back links", "separate passes"]' \
  "$work/english.txt.json"

# Memory is exact where time is not: this plugin keeps the square of each paragraph's length.
filter square 'local n = node.length(head) // 8 kept = ("x"):rep(n * n)'
expect_status 1 "$TSBENCH" scale --rounds 1 --plugin "$work/square.lua" --json "$work/scale.json" "$work/english.txt"
expect_match "phase lua is worse than linear in the paragraph's length" "$work/out"
expect_narrow "$work/out"
expect_json '.series[0] | .name == "document" and (.points | length) >= 4
  and .fits[0].memory_exponent < 0.3' "$work/scale.json"
expect_json '.series[1].fits[] | select(.phase == "lua") | .memory_exponent > 1.5' "$work/scale.json"
expect_json '.series[1].fits[] | select(.phase == "break") | .memory_exponent < 1.2' "$work/scale.json"
