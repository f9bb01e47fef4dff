#!/bin/bash
# profile shows the garbage of userdata nodes, which is what porting to node.direct saves.
source tests/harness.sh
source tests/measuring.sh
excerpt english.txt 12

for api in direct userdata; do
  expect_status 0 "$TSBENCH" typeset --plugin tests/lua/commas-$api.lua --dump digest "$work/english.txt"
  mv "$work/out" "$work/$api.digest"
done
expect_same "$work/direct.digest" "$work/userdata.digest"

# The userdata filter fetches each node at least once, for 44 bytes.
characters=$(wc -m <"$work/english.txt")
expect_status 0 "$TSBENCH" profile tests/lua/commas-userdata.lua "$work/english.txt" --rounds 1 --json -
expect_json ".profile.filters[0].allocated_bytes > 44 * $characters"
expect_status 0 "$TSBENCH" profile tests/lua/commas-direct.lua "$work/english.txt" --rounds 1 --json -
expect_json ".profile.filters[0].allocated_bytes < $characters"
