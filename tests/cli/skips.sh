#!/bin/bash
# A skip is named with its reason, and fails CI.
source tests/harness.sh
mkdir "$work/build"
echo 'source tests/harness.sh; need_tools bash no-such-tool' >"$work/script.sh"
echo 'echo "[  SKIPPED ] some_case"' >"$work/unit.sh"
cat >"$work/build/CTestTestfile.cmake" <<END
add_test(script bash "$work/script.sh")
add_test(unit bash tests/run-unit bash "$work/unit.sh")
set_tests_properties(script unit PROPERTIES SKIP_RETURN_CODE 77 WORKING_DIRECTORY "$PWD")
END
root=$PWD
source scripts/setup.sh

CI='' expect_status 0 run_tests "$work/build"
expect_match '^SKIPPED .*script.sh: no-such-tool is not installed' "$work/err"
expect_match '^SKIPPED .*: some_case' "$work/err"
for name in script unit; do CI=true expect_status 1 run_tests "$work/build" -R $name; done
