# shellcheck shell=bash
# check finds each kind of mistake at its line, and nothing in correct plugins.
source tests/harness.sh
source tests/faults/cases.sh
need_tools jq

# expect_finding FILE KIND: the first finding has that kind, at the line marked "here" if any.
expect_finding() {
  local file=$1 kind=$2 line status=1
  if [ "$kind" = nothing ]; then
    expect_status 0 "$TSBENCH" check "$file"
    return
  fi
  line=$(grep -n -e '-- here$' "$file" | head -1 | cut -d: -f1 || true)
  [ "$kind" != note ] || status=0
  expect_status "$status" "$TSBENCH" check "$file" --timeout "$([[ $kind == timeout || $kind == cycle ]] && echo 0.2 || echo 5)"
  head -1 "$work/out" | grep -Eq "^$file:${line:-[0-9]+}: $kind: " ||
    fail "expected $kind at line $line of"$'\n'"$(cat -n "$file" "$work/out")"
}

for file in tests/faults/*.lua; do
  read -r _ _ kind from <"$file"
  expect_finding "$file" "$([ -n "$from" ] && echo nothing || echo "$kind")"
done

split_cases tests/faults/*.cases
for file in "$work"/cases/*.lua; do
  expect_finding "$file" "$(basename "$file" | cut -d. -f2)"
done

# A loop that makes nodes is stopped long before the memory or the time runs out.
cat >"$work/runaway.lua" <<'LUA'
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  for glyph in node.traverse_id(node.id("glyph"), head) do
    node.insert_after(head, glyph, node.copy(glyph))
  end
end, "runaway")
LUA
expect_status 1 "$TSBENCH" check "$work/runaway.lua" --timeout 600
expect_match 'runaway.lua:2: timeout: this loop keeps making nodes' "$work/out"

for name in empty spacing all; do
  expect_status 0 "$TSBENCH" check "lua/callbacks/$name.lua"
  expect_match '^No findings' <(head -1 "$work/out")
done

# A finding says where it was met, which other lines are involved, and how often.
expect_status 1 "$TSBENCH" check tests/faults/double-free.lua
expect_match 'in pre_linebreak_filter "double-free", paragraph 1, page 1' "$work/out"
expect_match 'made here: tests/faults/double-free.lua:4' "$work/out"
expect_match 'freed here: tests/faults/double-free.lua:5' "$work/out"
printf 'One two.\n\nThree four.\n' >"$work/text.txt"
expect_status 1 "$TSBENCH" check tests/faults/stale-link.lua "$work/text.txt" --json -
expect_match '"count": 2,' "$work/out"
expect_match '"near": "O<HERE>ne two."' "$work/out"
expect_match '"line": 7,' <(head -40 <(sed -n '/"findings"/,$p' "$work/out"))

# Of two filters, the one that errs is named. Notes do not fail the check.
expect_status 1 "$TSBENCH" check --plugin tests/faults/stale-link.lua tests/faults/clean.lua
expect_match 'in pre_linebreak_filter "stale-link"' "$work/out"
expect_match 'note: pre_linebreak_filter runs in the order "stale-link", then "clean"' "$work/out"
expect_status 0 "$TSBENCH" check tests/faults/slow-load.lua
expect_match 'slow-load.lua:3: note: .* never those inside discretionaries' "$work/out"
echo 'luatexbase.add_to_callback("kerning", function() end, "none")' >"$work/no-kerns.lua"
expect_status 0 "$TSBENCH" check "$work/no-kerns.lua"
expect_match 'no-kerns.lua:1: note: the built-in kerning pass is replaced and never run' "$work/out"

# Each leak has its own line, also when the heads of a list are dropped.
expect_status 1 "$TSBENCH" check tests/faults/two-leaks.lua
expect_match 'two-leaks.lua:7: leak: ' "$work/out"
cat >"$work/two-heads.lua" <<'LUA'
luatexbase.add_to_callback("hpack_filter", function(head)
  if node.length(head) < 3 then return true end
  head = node.remove(head, head)
  head = node.remove(head, head)
  return head
end, "two heads")
LUA
expect_status 1 "$TSBENCH" check "$work/two-heads.lua"
for line in 3 4; do expect_match "two-heads.lua:$line: leak: " "$work/out"; done

# The default text has the nodes of a real document, in paragraphs, in boxes and between lines.
cat >"$work/census.lua" <<'LUA'
for _, name in ipairs({ "pre_linebreak_filter", "hpack_filter", "post_linebreak_filter" }) do
  luatexbase.add_to_callback(name, function(head)
    for n in node.traverse(head) do print(name .. " " .. node.type(n.id)) end
    return true
  end, "census")
end
LUA
expect_status 0 "$TSBENCH" check "$work/census.lua"
for met in {pre_linebreak,hpack}_filter\ {math,mark,whatsit,dir,vlist,rule} 'post_linebreak_filter mark'; do
  expect_match "^$met\$" "$work/err"
done

# Lua 5.4's syntax is found in a required file, and in a plugin from a pipe.
printf '\xEF\xBB\xBF\nlocal limit <const> = 1\n' >"$work/newer.lua"
echo 'require("newer")' >"$work/requires.lua"
expect_status 1 "$TSBENCH" check "$work/requires.lua"
expect_match 'newer.lua:2: not-in-luatex: ' "$work/out"
expect_status 1 "$TSBENCH" check <(cat "$work/newer.lua")
expect_match ':2: not-in-luatex: ' "$work/out"

# What never ran is named. With nothing else, or at a limit of tsbench's, there is no verdict.
echo 'luatexbase.add_to_callback("mlist_to_hlist", function() end, "formulas")' >"$work/idle.lua"
expect_refusal "none of the plugin's filters ran" check "$work/idle.lua" --plugin tests/faults/clean.lua
expect_match 'idle.lua:1: note: mlist_to_hlist "formulas" never ran: tsbench never calls' "$work/out"
expect_match '^Not checked: ' "$work/out"
expect_refusal "none of the plugin's filters ran" check /dev/null
cat tests/faults/clean.lua >>"$work/idle.lua"
expect_status 0 "$TSBENCH" check "$work/idle.lua" --json "$work/idle.json"
expect_match '^No findings; .* and 1 never ran' "$work/out"
expect_match '^passed formulas$' <(jq -r '.verdict + " " + .never_ran[].filter' "$work/idle.json")
for code in 'node.new("noad")' 'tex.runtoks(print)' 'tex.print("x")' 'socket.gettime()' \
  'luatexbase.add_to_callback("pre_shipout_filter", print, "x")'; do
  echo "luatexbase.add_to_callback('hpack_filter', function() $code end, 'x')" >"$work/limit.lua"
  expect_refusal 'needs what tsbench lacks' check "$work/limit.lua"
  expect_match 'limit.lua:1: unsupported: ' "$work/out"
done

# Every export, and a saved result, shows what the terminal does.
exports=(--json "$work/saved.json" --html "$work/saved.html" --markdown "$work/saved.md")
for command in "check tests/faults/stale-link.lua --plugin tests/faults/clean.lua --csv $work/saved.csv" \
  "profile tests/faults/slow-forced-gc.lua $work/text.txt --rounds 1"; do
  # shellcheck disable=SC2086
  expect_status 1 "$TSBENCH" $command "${exports[@]}"
  mv "$work/out" "$work/terminal"
  expect_status 0 "$TSBENCH" report "$work/saved.json"
  expect_same "$work/terminal" "$work/out"
  grep -E '^tests/faults/[a-z-]+.lua:[0-9]+: |^  fix: ' "$work/terminal" >"$work/lines"
  while IFS= read -r line; do
    for file in "$work"/saved.{html,md}; do grep -qF -- "$line" "$file" || fail "$file lacks $line"; done
  done <"$work/lines"
done
expect_match '^stale-link,tests/faults/stale-link.lua,7,' "$work/saved.csv"
expect_status 1 "$TSBENCH" check tests/faults/stale-link.lua "$work/text.txt" --html -
expect_match 'near: O&lt;HERE&gt;ne two' "$work/out"

expect_refusal 'cannot read missing.lua' check missing.lua
expect_refusal 'cannot read missing.txt' check tests/faults/clean.lua missing.txt
expect_refusal 'timeout must be above 0' check tests/faults/clean.lua --timeout 0
