#!/bin/bash
# compare. Times and simulated counts are written into the results, so that no test rests on one.
source tests/harness.sh
source tests/measuring.sh
excerpt english.txt 40

filter lean 'for _ in node.traverse(head) do end'
filter wasteful 'for _ in node.traverse(head) do end node.flush_list(node.copy_list(head))'
# timed NAME FACTOR INSTRUCTIONS: the last result, with every time set to FACTOR times a fixed one.
timed() {
  jq --argjson k "$2" --argjson n "$3" '.runs[] |= (.ns = 1000 * $k | .phases = {lua: (1000 * $k)}
    | .rounds_ns = [range(996; 1005) * $k]
    | .cache_source = "simulated" | .cache = {pages: 7, instructions: $n})' "$work/out" >"$work/$1.json"
}
quickly --plugin "$work/wasteful.lua" --layout luatex "$work/english.txt"
timed copying 1.5 1300000
quickly --plugin "$work/lean.lua" --layout luatex "$work/english.txt"
cp "$work/out" "$work/plain.json"
timed old 1 1000000
timed slower 1.1 1000000
old=$work/old.json

expect_status 0 "$TSBENCH" compare "$old" "$work/copying.json" --json -
expect_json '.warnings == [] and (.pairs[0] | .change.verdict == "slower"
  and [.ranking[0, 1].name] == ["nodes_copied", "node.copy_list"])'

expect_status 0 "$TSBENCH" compare "$old" "$work/slower.json"
expect_match 'equal counts took 10.0% longer' "$work/out"
expect_match 'not paired' "$work/out"
expect_narrow "$work/out"

expect_status 1 "$TSBENCH" compare "$old" "$work/slower.json" --fail-above 5%
expect_match 'regression' "$work/out"
expect_status 0 "$TSBENCH" compare "$old" "$work/slower.json" --fail-above 15%
expect_match '^Passed' "$work/out"
jq '.runs[0].rounds_ns = [900, 950, 980, 1260, 1300, 1400]' "$old" >"$work/noisy.json"
expect_status 0 "$TSBENCH" compare "$old" "$work/noisy.json" --fail-above 5%
expect_match '× .* unclear' "$work/out"
expect_match '^Warning: unclear: a rise of more than 5%' "$work/out"
! grep 'Passed\|equal counts took' "$work/out" || fail "a claim that the interval does not bear out"
expect_status 0 "$TSBENCH" compare "$work/slower.json" "$old" --fail-above 5%
expect_status 0 "$TSBENCH" compare "$old" "$work/slower.json" --fail-above 5% --gate instructions
expect_status 1 "$TSBENCH" compare "$old" "$work/copying.json" --fail-above 5 --gate instructions
expect_refusal 'need --cache simulated' compare "$old" "$work/plain.json" --fail-above 5% --gate instructions

# A profile's functions are ranked by their change.
profiled() {
  jq --argjson ns "$2" '.profile.functions = [{name: "a.lua:1 big", self_ns: 500},
    {name: "a.lua:9 grown", self_ns: $ns}]' "$old" >"$work/$1.json"
}
profiled before 10
profiled after 300
expect_status 0 "$TSBENCH" compare "$work/before.json" "$work/after.json" --json -
expect_json '[.pairs[0].ranking[].name] == ["a.lua:9 grown"]'

quickly --layout tex,luatex --plugin "$work/lean.lua" --hsize 300pt mixed.txt
jq '.machine.cpu = "another"' "$work/out" >"$work/elsewhere.json"
expect_status 0 "$TSBENCH" compare "$old" "$work/elsewhere.json"
for warning in 'texts differ' 'machines differ' 'digests of luatex .* differ' 'differ in hsize' \
  'only the new result has tex'; do
  expect_match "^Warning: .*$warning" "$work/out"
done

head -c 300 "$old" >"$work/cut.json"
expect_refusal 'cut.json:[0-9]+: damaged JSON' compare "$old" "$work/cut.json"
jq '.format = 2' "$old" >"$work/newer.json"
expect_refusal 'newer tsbench' compare "$work/newer.json" "$old"
echo '[1, 2]' >"$work/other.json"
expect_refusal 'not a tsbench result' compare "$old" "$work/other.json"
jq '.runs[0].rounds_ns = "many"' "$old" >"$work/odd.json"
expect_refusal 'odd.json is damaged: .*rounds_ns' compare "$old" "$work/odd.json"
