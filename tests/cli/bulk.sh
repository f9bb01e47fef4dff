# shellcheck shell=bash
# The bulk API agrees with its twin, keeps lists sound, and refuses what is no list.
source tests/harness.sh

expect_status 0 "$TSBENCH" check tests/lua/bulk.lua
expect_match '^No findings; 1 filter ran' "$work/out"
expect_status 0 "$TSBENCH" typeset lua/check/awkward.txt --plugin tests/lua/bulk.lua --layout tex
need_tools luatex
expect_status 0 "$TSBENCH" verify lua/check/awkward.txt --plugin tests/lua/bulk.lua

cat >"$work/misuse.lua" <<'LUA'
local bulk, direct = require("tsbench-bulk"), node.direct
local ring, live, forged = direct.new("kern"), direct.new("kern"), 123456789
direct.setnext(ring, ring)
for _, call in ipairs {
  { "cycle", bulk.read, ring, "id" },
  { "cycle", bulk.write, ring, "kern", { 1 } },
  { "cycle", bulk.insert, ring, {} },
  { "cycle", bulk.insert, live, { ring } },
  { "never was a node", bulk.read, forged, "id" },
  { "never was a node", bulk.insert, live, { forged } },
  { "node was expected", bulk.insert, live, { "kern" } },
  { "table expected", bulk.read, live, "id", 1 },
  { "does not fit", bulk.write, live, "kern", { 1e20 } },
} do
  local done, message = pcall(table.unpack(call, 2))
  assert(not done and message:find(call[1]), call[1] .. ": " .. tostring(message))
end
LUA
expect_status 0 "$TSBENCH" typeset lua/check/awkward.txt --plugin "$work/misuse.lua"
