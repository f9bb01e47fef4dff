#!/bin/bash
# The node library behaves as LuaTeX's does, also where a plugin misuses it.
# shellcheck source=tests/harness.sh
source tests/harness.sh
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex

expect_status 0 tests/reference/luatex-lines "$sample" tests/lua/userdata.lua
run_lua 0 'dofile("tests/lua/userdata.lua")'
expect_status 1 "$TSBENCH" check tests/lua/node-as-key.lua
expect_match 'node-as-key.lua:6: .*arithmetic on a nil value' "$work/out"
