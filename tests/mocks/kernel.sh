# shellcheck shell=bash
# Sourced after harness.sh by the tests that run tsbench on the kernel of kernel.c.
: "${work:?}"
source tests/measuring.sh
excerpt english.txt 14
TSBENCH=$(dirname "$TSBENCH")/tests/tsbench_mock_kernel
export MOCK_ROOT=$work/root MOCK_LOG=$work/log

# count STATUS EVENTS OPTION...: leaves $work/result.json, and the report on one line in $work/said.
count() {
  : >"$MOCK_LOG"
  MOCK_EVENTS=$2 expect_status "$1" "$TSBENCH" --layout tex --rounds 1 --json "$work/result.json" \
    "${@:3}" "$work/english.txt"
  cat "$work/out" "$work/err" | tr -s '\n ' ' ' >"$work/said"
}
