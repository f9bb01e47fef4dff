# shellcheck shell=bash
# profile splits time rightly, counts exactly, and finds what is needlessly slow.
source tests/harness.sh
source tests/measuring.sh

head -c 6000 "$(dirname "$TSBENCH")/share/tsbench/corpora/english.txt" >"$work/text.txt"
profile() { "$TSBENCH" profile "$1" "$work/text.txt" --rounds 1 "${@:2}"; }

for file in tests/faults/slow-*.lua; do
  read -r _ _ kind _ <"$file"
  expect_status 1 profile "$file"
  expect_match "^$file:$(grep -n -e '-- here$' "$file" | cut -d: -f1): $kind: .*; it takes [0-9]" "$work/out"
done

# A plain text has no boxes, so some are made.
echo 'luatexbase.add_to_callback("hpack_filter", function() return collectgarbage() == 0 end, "gc")' \
  >"$work/boxes.lua"
expect_status 1 profile "$work/boxes.lua"
expect_match 'boxes.lua:1: forced-gc' "$work/out"

# The two functions do the same work, one four times as often.
cat >"$work/split.lua" <<'LUA'
local function heavy(sum)
  for index = 1, 80000 do sum = sum + index % 7 end
  return sum
end
local function light(sum)
  for index = 1, 20000 do sum = sum + index % 7 end
  return sum
end
local compiled = {}
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  compiled.once = compiled.once or load("return 1")
  local sum = heavy(0) + light(0)
  return node.tail(head) ~= nil and sum > 0
end, "split")
LUA
expect_status 0 profile "$work/split.lua" --json "$work/split.json" --folded "$work/stacks"
share=$(awk '/;heavy split.lua:1 / { heavy += $NF } { all += $NF } END { print int(100 * heavy / all) }' \
  "$work/stacks")
((share >= 72 && share <= 87)) || fail "heavy has $share% of the samples"
expect_match '^pre_linebreak_filter: split;split.lua:10;light split.lua:5 [0-9]+$' "$work/stacks"
expect_match '^split.lua:1 heavy .* (7|8)[0-9]\.[0-9]%' "$work/out"
expect_match "^node.tail +$(grep -c . "$work/text.txt") +[0-9],[0-9]{3} " "$work/out"
expect_match "overhead" "$work/out"

expect_status 0 "$TSBENCH" report "$work/split.json"
expect_match 'split.lua:5 light' "$work/out"
expect_status 0 "$TSBENCH" compare "$work/split.json" "$work/split.json"

expect_refusal 'misspelt-field.lua:4: You cannot set field' profile tests/faults/misspelt-field.lua
expect_refusal 'missing.lua' profile missing.lua
expect_refusal 'is an input' profile "$work/split.lua" --folded "$work/split.lua"

# Of a long text only the start is measured, and the report and its chart say so.
line="$(printf 'abcdefghi %.0s' {1..99})abcdefghi."
for _ in {1..800}; do echo "$line"; done >"$work/long.txt"
filter idle ''
expect_status 0 "$TSBENCH" profile "$work/idle.lua" "$work/long.txt" --paragraphs lines \
  --json "$work/start.json" --chart "$work/start.svg"
expect_match '^That is only the start of its 800 paragraphs' "$work/out"
expect_match 'the first 700 of 800 paragraphs' "$work/start.svg"
expect_json '.texts[0].paragraphs == 700 and .profile.filters[0].calls == 700' "$work/start.json"
expect_status 0 "$TSBENCH" profile "$work/idle.lua" "$work/long.txt" --paragraphs lines --rounds 1 --json -
expect_json '.texts[0] | .paragraphs == 800 and .whole_paragraphs == null'
