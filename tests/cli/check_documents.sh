# shellcheck shell=bash
# check in the real engine: documents, commands, packages and bare plugins.
source tests/harness.sh
need_tools jq python3 lualatex
need_tex_files ltluatex.lua luatexbase.sty amsmath.sty color.sty

# Each mistake as a bare plugin, and some in the other settings. With no --cases it runs them all.
tests/faults/in-luatex plugin --cases '[a-z0-9-]*[a-z]$|correct-(2|7|9|15|19|24)$' >"$work/out" ||
  fail "$(cat "$work/out")"
tests/faults/in-luatex shipout formula table directlua --cases 'stale-link' >"$work/out" ||
  fail "$(cat "$work/out")"
tests/faults/in-luatex sty --cases 'glyph-without-font|lua54-only' >"$work/out" || fail "$(cat "$work/out")"

mkdir -p "$work/project/build/test"
cd "$work/project"
cat >own.lua <<'LUA'
local function unused()
  return 1
end
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  if not head then
    unused()
  end
  node.new("kern")
  return true
end, "own")
luatexbase.add_to_callback("process_rule", unused, "idle")
LUA
cat >other.sty <<'TEX'
\def\stale{\directlua{
  local list = tex.box[0].head
  list.next.prev = nil
}}
TEX
cat >doc.tex <<'TEX'
\input ltluatex \input other.sty
\directlua{require("own")}
First paragraph.

\setbox0\hbox{word}\stale \box0
Second paragraph.

\bye
TEX
expect_json() { jq -e "$1" "${2:-$work/out}" >/dev/null || fail "not $1 in"$'\n'"$(cat "${2:-$work/out}")"; }

expect_status 1 "$TSBENCH" check doc.tex --json "$work/result.json" --lcov "$work/lcov" --sarif "$work/sarif"
expect_match '^own.lua:8: leak: 2 nodes made here' "$work/out"
expect_match '^  in pre_linebreak_filter "own", package own, page 1, at doc.tex:4$' "$work/out"
expect_match '^  near: First paragraph' "$work/out"
expect_match '^other.sty:3: stale-link: ' "$work/out"
expect_match '^own.lua:1: note: process_rule "idle" never ran' "$work/out"
expect_match 'functions that never ran: unused \(line 1\)' "$work/out"
expect_match 'lines that never ran: 2, 6$' "$work/out"
[ "$(ls)" = $'build\ndoc.tex\nother.sty\nown.lua' ] || fail "the folder has changed: $(ls)"
for row in SF:own.lua FNDA:0,unused@1 DA:6,0 DA:8,2 SF:other.sty DA:3,1; do expect_match "^$row$" "$work/lcov"; done
expect_json '.runs[0].results | map(select(.ruleId == "leak"))[0].locations[0].physicalLocation |
  .artifactLocation.uri == "own.lua" and .region.startLine == 8' "$work/sarif"
expect_json '.findings[0] | .package == "other" and .document == {file: "doc.tex", line: 5}' "$work/result.json"
cp "$work/out" "$work/printed"
expect_status 0 "$TSBENCH" report "$work/result.json"
expect_same "$work/printed" "$work/out"

# Suppressions, as an editor on Windows saves them.
printf '\xEF\xBB\xBF# known\r\nown.lua:8: leak: 2 nodes\r\n*.sty: *\r\nown.lua:9: leak\r\n' >"$work/known"
expect_status 0 "$TSBENCH" check doc.tex --suppressions "$work/known" --json -
expect_json '.suppressed == 2 and (.notes | map(select(.message | test("met no finding")).line)) == [4]'
echo 'own.lua: leek' >"$work/known"
expect_refusal 'known:1: a suppression is' check doc.tex --suppressions "$work/known"
expect_refusal 'absent.lua: No such file' check doc.tex --only absent.lua
touch idle.lua
expect_refusal 'no Lua code ran in the files that --only names' check doc.tex --only idle.lua

# A command's runs are added up, its copies are shown as their sources, and its output is as ever.
cp doc.tex other.sty own.lua build/test
export SOURCE_DATE_EPOCH=0 FORCE_SOURCE_DATE=1
typeset='cd build/test && luatex --interaction=batchmode doc </dev/null'
sh -c "$typeset" >/dev/null
cp build/test/doc.{pdf,log} "$work"
expect_status 1 "$TSBENCH" check --only own.lua --json - -- sh -c "($typeset) && $typeset"
expect_json '.engine_runs == 2 and .outside == 1 and (.findings | map([.file, .line, .count])) == [["own.lua", 8, 2]]'
expect_json '.coverage | map(.file) == ["own.lua"] and (.[0].lines[] | select(.line == 8).count) == 4'
expect_same "$work/doc.pdf" build/test/doc.pdf
expect_same <(sed '/^Here is how much/,$d' "$work/doc.log") <(sed '/^Here is how much/,$d' build/test/doc.log)

# What ends the run cannot be hidden, and a failure that is no finding is an error.
cat >ring.tex <<'TEX'
\directlua{callback.register("hpack_filter", function(head)
  node.tail(head).next = head
  return true
end)}
\hbox{ring}\bye
TEX
expect_status 1 "$TSBENCH" check ring.tex --only own.lua
expect_match '^ring.tex:2: cycle: ' "$work/out"
printf '%s\n' '\undefined\bye' >broken.tex
expect_refusal 'Undefined control sequence' check broken.tex
cat >crash.tex <<'TEX'
\directlua{callback.register("hpack_filter", function(head)
  return node.direct.getnext(0x7FFFFFF0)
end)}
\hbox{crash}\bye
TEX
expect_status 1 "$TSBENCH" check crash.tex
expect_match '^crash.tex:2: crash: ' "$work/out"
expect_match 'in hpack_filter' "$work/out"

while read -r kind callback code; do
  printf '%s\n' "\\directlua{callback.register('$callback', function(head)" "$code" 'end)}Some words\bye' >one.tex
  expect_status 1 "$TSBENCH" check one.tex
  expect_match "^one.tex:2: $kind: " "$work/out"
done <<'CASES'
lua-error hyphenate lang.hyphenate(nil)
use-after-free insert_local_par node.free(head)
bad-field pre_linebreak_filter node.direct.setnext(node.direct.todirect(head), 9) return true
CASES

# A token has room for the number that a node has in a plain run.
cat >token.tex <<'TEX'
\setbox0\hbox{\directlua{local kern = node.new("kern")
  token.put_next(token.new(node.direct.todirect(kern), token.command_id("node"))) kern.kern = 5}}
\ifdim\wd0=5sp \else\undefined\fi\bye
TEX
expect_status 0 "$TSBENCH" check token.tex

# The bundled document reaches each of these callbacks, and has no finding of its own.
cat >every.sty <<'TEX'
\directlua{
  for name in string.gmatch([[pre_linebreak_filter post_linebreak_filter hpack_filter vpack_filter
      pre_output_filter pre_shipout_filter pre_mlist_to_hlist_filter post_mlist_to_hlist_filter
      buildpage_filter contribute_filter insert_local_par]], "[a-z_]+") do
    luatexbase.add_to_callback(name, function() return true end, "every")
  end}
TEX
expect_status 0 "$TSBENCH" check every.sty --json -
expect_json '.never_ran == [] and (.filters | map(select(.filter == "every")) | length) == 11'
expect_refusal 'cannot find the package absent.sty' check absent.sty
expect_refusal 'is for a document, or a plugin with --engine' check own.lua --lcov "$work/lcov"
