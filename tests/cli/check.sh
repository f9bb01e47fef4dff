# shellcheck shell=bash
# check finds each kind of mistake at its line, and nothing in correct plugins.
source tests/harness.sh

# expect_finding FILE KIND: the first finding has that kind, at the line marked "here" if any.
expect_finding() {
  local file=$1 kind=$2 line
  if [ "$kind" = nothing ]; then
    expect_status 0 "$TSBENCH" check "$file"
    return
  fi
  line=$(grep -n -e '-- here$' "$file" | cut -d: -f1 || true)
  expect_status 1 "$TSBENCH" check "$file" --timeout "$([[ $kind == timeout || $kind == cycle ]] && echo 0.2 || echo 5)"
  head -1 "$work/out" | grep -Eq "^$file:${line:-[0-9]+}: $kind: " ||
    fail "expected $kind at line $line of"$'\n'"$(cat -n "$file" "$work/out")"
}

for file in tests/faults/*.lua; do
  read -r _ _ kind from <"$file"
  expect_finding "$file" "$([ -n "$from" ] && echo nothing || echo "$kind")"
done

# Each case becomes a plugin of its own.
mkdir "$work/cases"
awk -v folder="$work/cases" '
  function finish() { if (file) print "end, \"case\")" >file }
  /^-- case / {
    finish()
    file = folder "/" ++count "." $3 ".lua"
    print "local direct, state = node.direct, {}" >file
    print "luatexbase.add_to_callback(\"" $4 "\", function(head)" >file
    next
  }
  file && NF { print >file }
  END { finish() }' tests/faults/*.cases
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
