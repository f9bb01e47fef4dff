# shellcheck shell=bash
# The bulk API agrees with its twin, keeps lists sound, and refuses what is no list.
source tests/harness.sh

expect_status 0 "$TSBENCH" check tests/plugins/bulk.lua
expect_match '^No findings; 1 filter ran' "$work/out"
expect_status 0 "$TSBENCH" typeset lua/check/awkward.txt --plugin tests/plugins/bulk.lua --layout tex
if command -v luatex >/dev/null; then
  expect_status 0 "$TSBENCH" verify lua/check/awkward.txt --plugin tests/plugins/bulk.lua
fi

cat >"$work/misuse.lua" <<'LUA'
local bulk, direct = require("tsbench-bulk"), node.direct
local ring, live, freed = direct.new("kern"), direct.new("kern"), direct.new("rule")
direct.setnext(ring, ring)
direct.free(freed)
for _, call in ipairs {
  { "cycle", bulk.read, ring, "id" },
  { "cycle", bulk.write, ring, "kern", { 1 } },
  { "cycle", bulk.insert, ring, {} },
  { "cycle", bulk.insert, live, { ring } },
  { "freed", bulk.read, freed, "id" },
  { "freed", bulk.insert, live, { freed } },
  { "node was expected", bulk.insert, live, { "kern" } },
  { "table expected", bulk.read, live, "id", 1 },
  { "number was expected", bulk.write, live, "kern", { {} } },
} do
  local done, message = pcall(table.unpack(call, 2))
  assert(not done and message:find(call[1]), message)
end
LUA
expect_status 0 "$TSBENCH" typeset lua/check/awkward.txt --plugin "$work/misuse.lua"
