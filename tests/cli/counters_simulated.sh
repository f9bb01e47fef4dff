#!/bin/bash
# A simulation makes up for what the hardware does not count, and is labelled.
source tests/harness.sh
source tests/mocks/kernel.sh
need_tools valgrind

# As on AMD Zen.
count 0 ccm --cache-pages 1 --csv "$work/result.csv"
expect_json '.runs[0] | .cache_source == "pmu" and .cache.instructions == 100 * .cache.l1d_misses
  and .cache.pages == .page_count and .cache.ll_source == "simulated" and .cache.ll_pages == 1
  and .cache.ll_misses == .pages[0].ll_misses and .pages[1].ll_misses == null' "$work/result.json"
expect_match 'A mean page \(LL misses simulated\)' "$work/said"
expect_match 'LL misses are simulated under Valgrind .* on the first 1 page, as the hardware' "$work/said"
expect_match " $(jq .runs[0].cache.ll_misses "$work/result.json") Apart" <(tr -d , <"$work/said")
expect_match ',simulated,1\s*$' "$work/result.csv"

count 0 sss --cache-pages 1
expect_json '.runs[0] | .cache_source == "simulated" and .cache.l1d_misses > 0' "$work/result.json"
expect_match 'simulated under Valgrind .* counts nothing' "$work/said"
