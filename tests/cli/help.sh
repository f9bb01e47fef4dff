#!/bin/bash
# Every command explains itself, and docs/commands.md has every shared option.
source tests/harness.sh
source tests/measuring.sh

expect_status 0 "$TSBENCH" --version
expect_match '^tsbench [0-9]+\.[0-9]+' "$work/out"
expect_status 0 "$TSBENCH" --help
cp "$work/out" "$work/help"
expect_narrow "$work/help"
for source in bench/commands/*.c; do
  command=$(basename "$source" .c)
  expect_match "^  $command " "$work/help"
  expect_status 0 "$TSBENCH" "$command" --help
  expect_match "^Usage: tsbench $command" "$work/out"
  expect_match '^  tsbench ' "$work/out"
  expect_narrow "$work/out"
done
grep -Eo '^  --[a-z-]+' "$work/help" | while read -r option; do
  expect_match "\`${option}[\` ]" docs/commands.md
done
