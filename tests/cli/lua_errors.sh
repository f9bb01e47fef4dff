#!/bin/bash
# What a plugin may not do, or tsbench cannot, ends in one clear error.
# shellcheck source=tests/harness.sh
source tests/harness.sh
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh

# filter BODY [CALLBACK]: a plugin that runs BODY on each `head`.
filter() {
  echo "luatexbase.add_to_callback('${2-pre_linebreak_filter}', function(head) $1 return head end, 'x')"
}

expect_lua_error 'plugin.lua:1: token.scan_int is not supported' 'token.scan_int()'
expect_lua_error 'plugin.lua:1: node.new: noad nodes are not supported' 'node.new("noad")'
expect_lua_error "plugin.lua:1: module 'absent' not found: .* beside the plugin" 'require("absent")'
expect_lua_error 'tex.sprint outside \\directlua is not supported' 'tex.sprint("x")'
expect_lua_error 'tex.adjustspacing is not supported' 'tex.adjustspacing = 2'
expect_lua_error 'a node was expected, not a number' \
  "$(filter 'node.length(node.direct.todirect(head))')"
expect_lua_error 'a node was expected, not a number' \
  "$(filter 'node.has_attribute(node.direct.todirect(head), 1)')"
run_lua 0 "$(filter '' process_rule)"
expect_match 'process_rule is never called' "$work/err"
expect_lua_error "fused passes have no 'kerning'" "$(filter '' kerning)" --passes fused
expect_lua_error 'no prev link in the tex layout' "$(filter 'local _ = head.prev')" --layout tex
run_lua 0 "$(filter 'local n = node.has_glyph(head).next
  node.remove(head, n) node.insert_before(head, node.tail(head), n)')" --layout tex

expect_lua_error 'cycle \(in pre_linebreak_filter\)' "$(filter 'node.tail(head).next = head')"
expect_lua_error 'node that was freed' "$(filter 'node.free(head.next)')"
expect_lua_error 'freed twice' 'local n = node.new("kern") node.free(n) node.free(n)'
expect_lua_error 'never was a node' 'node.direct.getid(123456789)'
expect_lua_error 'returned nil' "$(filter 'do return end')"
expect_lua_error 'may hold only' "$(filter 'for d in node.traverse_id(7, head) do d.pre = node.new(12) end')"
expect_lua_error 'nested more than' "$(filter 'for _ = 1, 300 do head = node.hpack(head) end')"
expect_lua_error "engine's lists was freed" "$(filter 'node.free(tex.nest[0].head)')"
expect_lua_error 'attribute node cannot' 'tex.attribute[1] = 1 node.free(node.current_attr())'
expect_lua_error 'stack overflow' "$(filter 'tex.hbadness = -1 tex.linebreak(head)')
  luatexbase.add_to_callback('hpack_quality', function() node.hpack(node.new(12), 9, 'exactly') end, 'y')"
expect_lua_error 'not enough memory' 'local _ = ("x"):rep((1 << 31) - 2)'

# Programs, bytecode, C and the debug library.
starts="os.execute('touch $work/ran') assert(io.popen('true'))"
expect_lua_error 'needs --shell-escape' "$starts"
[ ! -e "$work/ran" ] || fail "a program ran without --shell-escape"
run_lua 0 "$starts" --shell-escape
[ -e "$work/ran" ] || fail "no program ran with --shell-escape"
for call in 'os.exit(0)' 'package.loadlib("libc.so.6", "abort")' 'debug.getregistry()' \
  'debug.setmetatable(io.stdin, {})' 'debug.setlocal(1, 1, 0)'; do
  expect_lua_error "${call%%(*} is not supported" "$call"
done
run_lua 0 'local code = string.dump(function() return 7 end)
  assert(load(code)() == 7 and not load(code .. " ") and not load(code:sub(1, -2), "x", "b"))
  assert(debug.getupvalue(os.execute, 1) == nil)
  assert(zlib.decompress(zlib.compress(code:rep(999))) == code:rep(999))'

# Modules are found beside the plugin, with no TeX; messages stay off standard output.
echo 'return "from beside"' >"$work/helper.lua"
mkdir "$work/bin"
printf '%s\n' 'print((require("helper"))) io.write("written") lfs.chdir("/")' >"$work/plugin.lua"
expect_status 0 env PATH="$work/bin" "$TSBENCH" typeset --plugin "$work/plugin.lua" \
  --plugin tests/lua/properties.lua --dump digest "$sample"
expect_match '^from beside$' "$work/err"
expect_match '^written$' "$work/err"
[ "$(wc -l <"$work/out")" = 1 ] || fail "a message reached standard output"

# Patterns on which LuaTeX's unicode.utf8 falls back to bytes.
run_lua 0 'local gsub = unicode.utf8.gsub
  assert(gsub("kůň Ωμ", "%f[%w]%w", "<%0>") == "<k>ůň <Ω>μ" and gsub("ůň1", "%d*", "-") == "-ů-ň--")
  assert(gsub("ů, ň", "%A+", "") == "ůň")'
for pattern in '[a' '%' '(a' 'a)' '%b(' '%f' '%2'; do
  expect_lua_error 'pattern|capture' "unicode.utf8.match('a', '$pattern')"
done

echo 'print(1)' | iconv -t UTF-16 >"$work/wide.lua"
expect_refusal 'wide.lua:1: .* mark of UTF-16; save it as UTF-8' typeset --plugin "$work/wide.lua" \
  --dump digest "$sample"
