#!/bin/bash
# Simulated misses: labelled, limited to the first pages, and moved by the knobs.
source tests/harness.sh
source tests/measuring.sh
excerpt japanese.txt 36
text=$work/japanese.txt

# With no Valgrind, either the hardware counts or the report says why nothing does.
expect_status 0 env PATH="$work" "$TSBENCH" --layout tex --rounds 1 "$text"
expect_match "No cache misses: .*, and |from the processor's counters" "$work/out"
expect_status 2 env PATH="$work" "$TSBENCH" --cache simulated "$text"
need_tools valgrind

simulate() { expect_status 0 "$TSBENCH" --cache simulated --rounds 1 "$@"; }

simulate --glyph-bytes 56,1024 --keep-pages 1,6 --json "$work/knobs.json" - <"$text"
expect_match 'simulated under Valgrind .* on all 6 pages' "$work/out"
expect_json 'all(.runs[]; .cache_source == "simulated" and all(.pages[]; .l1d_misses > 0)
  and ([.pages[].instructions] | add) == .cache.instructions)' "$work/knobs.json"
# shellcheck disable=SC2016 # the variables are jq's
expect_json '[.runs[].cache] as [$small, $small_kept, $large, $large_kept]
  | $large.l1d_misses > 2 * $small.l1d_misses
  and $small_kept.ll_misses > 2 * $small.ll_misses
  and $large_kept.ll_misses > 2 * $large.ll_misses' "$work/knobs.json"

simulate --callbacks none,spacing --cache-pages 2 --pages --json "$work/start.json" "$text"
expect_narrow "$work/out"
expect_match 'on the first 2' "$work/out"
expect_json 'all(.runs[]; [.pages[].l1d_misses != null] == [true, true, false, false, false, false])' \
  "$work/start.json"
# A page costs the same however much of the text follows it.
jq -s . "$work/start.json" "$work/knobs.json" >"$work/both.json"
expect_json '[.[].runs[0].pages[1].instructions] | (.[0] / .[1] - 1 | fabs) < 0.01' "$work/both.json"
