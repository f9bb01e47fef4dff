#!/bin/bash
# A chart says where its figures are from, and what is doubtful about them.
source tests/harness.sh
need_tools gnuplot jq
cd "$work"

"$TSBENCH" english.txt --layout tex --rounds 1 --cache off --json one.json >/dev/null
# draw FILTER: leaves the chart of the changed result in chart.svg.
draw() {
  jq ".machine.cpu = \"Abacus 9\" | $1" one.json >changed.json
  expect_status 0 "$TSBENCH" report changed.json --chart chart.svg
}
quiet='.texts[0].noise_floor += {low: 0.99, high: 1.01}'

draw .
expect_match 'Abacus 9, [0-9]+ core' chart.svg
expect_match 'Too few rounds' chart.svg
draw "$quiet"
! grep -Eq 'Too |Interrupted' chart.svg || fail "a caveat without cause"
draw '.texts[0] |= (.noise_floor += {low: 0.99, high: 1.2} | .interrupted = true)'
expect_match 'Too noisy to judge a difference under 20%' chart.svg
expect_match Interrupted chart.svg
draw '.runs[0] += {cache_source: "simulated", cache: {pages: 2, l1d_misses: 100}}'
expect_match 'simulated on the first 2 pages' chart.svg

# The hardware of a comparison is that of the results, wherever they are compared.
expect_status 0 "$TSBENCH" compare one.json changed.json --chart chart.svg
expect_match 'Abacus 9, [0-9]+ core' chart.svg
expect_match 'Warning: the machines differ' chart.svg
