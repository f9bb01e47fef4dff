#!/bin/bash
# Hardware counters, on kernels and processors that the machine need not have.
source tests/harness.sh
source tests/mocks/kernel.sh

# system_file PATH CONTENT
system_file() { mkdir -p "$MOCK_ROOT/${1%/*}" && echo "$2" >"$MOCK_ROOT/$1"; }

count 0 ccc
expect_json '.runs[0] | .cache_source == "pmu" and all(.pages[]; .ll_misses > 0)
  and .cache.instructions == 100 * .cache.l1d_misses and .cache.l1d_misses == 100 * .cache.ll_misses
  and ([.pages[].instructions] | add) == .cache.instructions' "$work/result.json"
expect_match "Instructions and misses are from the processor's counters" "$work/said"
! grep -i 'read misses' "$work/said" || fail "the L1 event is not of reads alone"
! grep pin "$MOCK_LOG" || fail "pinned, though all cores are alike"

# What is missing, never runs or counts nothing is absent, not 0.
for events in ccm ccn ccz; do
  count 0 $events --cache pmu
  expect_json '.runs[0] | .cache.ll_misses == null and .pages[0].ll_misses == null' "$work/result.json"
  expect_match 'No LL misses: the hardware counts no' "$work/said"
done
count 0 zcc --cache pmu
expect_json '.runs[0].cache | .instructions == null and .l1d_misses > 0' "$work/result.json"
count 2 zzz --cache pmu
expect_match 'runs, but counts nothing' "$work/said"
count 0 sss --cache pmu
expect_match 'No cache misses: .*counts nothing' "$work/said"
count 2 cnc --cache pmu
expect_match 'no hardware counter for cache misses' "$work/said"

system_file proc/sys/kernel/perf_event_paranoid 4
count 2 AAA --cache pmu
expect_match 'is 4, .*sudo sysctl kernel.perf_event_paranoid=2' "$work/said"
for refusal in '4 PPP' '2 PPP' '2 AAA'; do
  system_file proc/sys/kernel/perf_event_paranoid "${refusal% *}"
  count 2 "${refusal#* }" --cache pmu
  expect_match 'container' "$work/said"
  ! grep paranoid "$work/said" || fail "the sysctl is blamed for $refusal"
done

# expect_pinned ALLOWED MASK L1_EVENT CORE
expect_pinned() {
  MOCK_CORES=$1 count 0 ccc
  [ "$(sed -n '1p; 3p; $p' "$MOCK_LOG" | xargs)" = "pin $2 0 open $3 $4 pin $1 0" ] ||
    fail "with cores $1: $(cat "$MOCK_LOG")"
}
units=sys/bus/event_source/devices
system_file $units/armv8_cortex_a55/cpus 0-3
system_file $units/armv8_cortex_a76/cpus 4-5,7
system_file sys/devices/system/cpu/cpu0/cpu_capacity 400
for core in 4 7; do system_file sys/devices/system/cpu/cpu$core/cpu_capacity 1024; done
expect_pinned ff 10 10000 4
expect_pinned 8f 80 10000 7
expect_pinned f 1 10000 0

rm -r "$MOCK_ROOT/sys"
system_file $units/cpu_atom/cpus 4-7
system_file $units/cpu_atom/type 10
system_file $units/cpu_core/cpus 0-3
system_file $units/cpu_core/type 4
expect_pinned fe 2 400010000 1
expect_pinned f0 10 a00010000 4
