#!/bin/bash
# Each slow way does work that the fast way does not.
source tests/harness.sh
source tests/measuring.sh
need_tools valgrind
excerpt english.txt 40
slow_ways=(nodes=singly input=tokens font-lookup=tfm font-lookup=sparse code-lookup=sparse
  hyphenator=lists word-buffer=cleared link-repair=on breaker=list direction-walk=always)
instructions() {
  expect_status 0 "$TSBENCH" --rounds 1 --cache simulated --json - --layout luatex "$@" "$work/english.txt"
  jq '.runs[0].cache.instructions' "$work/out"
}
usual=$(instructions)
for way in "${slow_ways[@]}"; do
  [ "$(instructions "--$way")" -gt $((usual + usual / 200)) ] || fail "--$way adds no instructions"
done
