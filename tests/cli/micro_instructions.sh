#!/bin/bash
# No variant is optimised away: under Valgrind, each further item takes further instructions.
source tests/harness.sh
source tests/measuring.sh
need_tools valgrind
expect_status 0 "$TSBENCH" micro --quick --rounds 1 --instructions --json -
expect_json '[.experiments[].name] | unique | length == 11'
expect_json 'all(.experiments[].variants[]; .figures.simulated_instructions >= 1)'

# counts TITLE: a filter for the instructions of that panel's variants.
counts() { echo "[.experiments[] | select(.title | test(\"$1\")) | .variants[].figures.simulated_instructions]"; }
expect_json "$(counts 'Wrapper functions') | . == unique and length == 4"
expect_json "$(counts 'Reaching one operation') | .[0] < .[1] and .[1] < .[2] and .[2] < .[4]"
expect_json "$(counts 'reads its first node') | .[2] < 1.2 * .[0] and .[3] > 5 * .[1]"
