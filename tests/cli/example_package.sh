#!/bin/bash
# The example package passes its l3build tests under the checker, by its workflow's own command.
source tests/harness.sh
need_tools l3build lualatex jq
cp -r examples/ties "$work"
cd "$work/ties"
mkdir .tsbench
ln -s "$TSBENCH" .tsbench/tsbench
job=$(sed -n '/\.tsbench\/tsbench check/,/l3build check/p' .github/workflows/test.yml)

expect_status 0 "$TSBENCH" check ties.sty
expect_status 0 bash -c "$job"
expect_match 'All checks passed' "$work/err"
expect_match '^SF:.*ties\.lua$' coverage.info

# The tests still pass with a leak, and the job does not.
sed -i 's/penalty.penalty = NO_BREAK/& node.new("kern")/' ties.lua
expect_status 1 bash -c "$job"
expect_match 'All checks passed' "$work/err"
jq -e '.runs[0].results[0].locations[0].physicalLocation |
  .artifactLocation.uri == "ties.lua" and .region.startLine == 15' findings.sarif >/dev/null ||
  fail "the leak is not annotated on its line"
echo 'ties.lua:15: leak: until the next release' >known.txt
expect_status 0 bash -c "${job/--only/--suppressions known.txt --only}"
