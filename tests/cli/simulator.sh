#!/bin/bash
# The simulator finds the misses that arithmetic gives, and the counts that Callgrind does.
source tests/harness.sh
source tests/measuring.sh
need_tools valgrind
build=$(dirname "$TSBENCH")

VALGRIND_LAUNCHER=$(command -v valgrind) expect_status 0 "$build/lib/tsbench/simulator" \
  --tool=tsbench --dumps="$work/dumps" "$build/tests/walker"
# shellcheck disable=SC2016 # the variable is jq's
od -An -v -w32 -tu8 "$work/dumps" | jq -s '[range(0; length; 4) as $at | .[$at + 1:$at + 4]]' >"$work/ours.json"
# Four laps over 256 lines, over 1,024 singly and in pairs, and over twice the last level. The stack
# adds a few.
expect_json '[.[:4], [[256, 256], [3840, 768], [2048, 0], [1048576, 1047552]]] | transpose
  | all(.[] | .[0][1] - .[1][0], .[0][2] - .[1][1]; . >= 0 and . < 10)' "$work/ours.json"

expect_status 0 valgrind --tool=callgrind --instr-atstart=no --cache-sim=yes --I1=32768,8,64 \
  --D1=32768,8,64 --LL=8388608,16,64 --callgrind-out-file="$work/theirs" "$build/tests/walker"
cat "$work"/theirs.? | awk '/^totals:/ { print "[" $2 "," $6 + $7 "," $9 + $10 "]" }' |
  jq -s . "$work/ours.json" - >"$work/both.json"
# The sort's L1 misses depend on where the stack lies, which each tool's environment moves.
expect_json '[(.[0] | flatten), (.[1:] | flatten)] | transpose
  | length == 15 and (del(.[13]) | all(.[0] - .[1] | fabs < 30))
  and (.[13] | .[0] / .[1] - 1 | fabs < 0.01)' "$work/both.json"
