#!/bin/bash
# profile bills a plugin for what it causes, and not for what a --plugin does anyway.
source tests/harness.sh
source tests/measuring.sh
excerpt english.txt 12

cat >"$work/dependency.lua" <<'LUA'
for _ = 1, 2e6 do end
dependency = { guests = {} }
function dependency.work(sum)
  for index = 1, 50000 do sum = sum + index % 7 end
  return sum
end
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for _ = 1, 2000 do dependency.last = { node.tail(head) } end
  dependency.work(load("return 1")())
  collectgarbage()
  for _, guest in ipairs(dependency.guests) do guest() end
  if not luatexbase.in_callback("post_linebreak_filter", "late") then
    luatexbase.add_to_callback("post_linebreak_filter", function() return true end, "late")
  end
  return true
end, "dependency")
LUA
# profile STATUS NAME
profile() {
  expect_status "$1" "$TSBENCH" profile "$work/$2.lua" "$work/english.txt" \
    --plugin "$work/dependency.lua" --rounds 1 --json -
}

# Putting a dependency's filter last does not make it the plugin's.
filter noop ''
echo 'luatexbase.add_to_callback("pre_linebreak_filter",
  luatexbase.remove_from_callback("pre_linebreak_filter", "dependency"))' >>"$work/noop.lua"
profile 0 noop
expect_json '.runs[0].label == "dependencies alone" and all(.runs[]; .counters.lua_calls > 24000)'
expect_json '.profile | [.filters[].name] == ["pre_linebreak_filter: test"] and .api == []
  and .findings == [] and .notes == [] and .allocations < 20 and .collections == 0
  and .files_compiled == 1 and all(.functions[], .lines[]; .name | startswith("noop"))'

filter caller 'dependency.work(0) node.slide(head)'
profile 0 caller
expect_json '.profile | .functions[0].name == "dependency.lua:3 dependency.work"
  and [.api[] | [.name, .calls]] == [["node.slide", 12]]'

echo 'table.insert(dependency.guests, function()
  for _ = 1, 1e5 do end collectgarbage("step")
end)' >"$work/guest.lua"
profile 1 guest
expect_json '.profile | (.filters | length == 1 and .[0].allocated_bytes == null)
  and [.functions[].name] == ["guest.lua:1 guest"] and (.notes[0].message | test("calls the plugin"))
  and [.findings[] | [.kind, .line]] == [["forced-gc", 2]]'

echo 'luatexbase.add_to_callback("hpack_filter", function() return true end, "boxes")' >"$work/boxes.lua"
profile 0 boxes
expect_json '.profile | [.filters[].name] == ["hpack_filter: boxes"]'
