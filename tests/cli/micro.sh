#!/bin/bash
# The microbenchmarks at their quick sizes: what they report, and that no figure is a constant.
source tests/harness.sh
source tests/measuring.sh
names="walk dispatch lua-api attributes bytecode gc copy keywords csname tokens startup"

expect_status 0 "$TSBENCH" micro --list
expect_narrow "$work/out"
[ "$(cut -d ' ' -f 1 "$work/out" | xargs)" = "$names" ] || fail "the list is $(cat "$work/out")"
expect_refusal "unknown experiment 'wlak'; the experiments are walk, dispatch" micro gc wlak
expect_refusal "$work/absent" micro --json "$work/absent/micro.json"

result=$work/micro.json
expect_status 0 "$TSBENCH" micro --quick --rounds 6 --json "$result" --csv "$work/micro.csv" \
  --markdown "$work/micro.md" --html "$work/micro.html"
expect_narrow "$work/out"
mv "$work/out" "$work/printed"
expect_json "[.experiments[].name] | unique == (\"$names\" | split(\" \") | sort)" "$result"
expect_json 'all(.experiments[]; (.variants | length) > 1) and all(.experiments[].variants[];
  0 < .ns_low and .ns_low <= .ns and .ns <= .ns_high and .versus_baseline.verdict)' "$result"
[ "$(wc -l <"$work/micro.csv")" = "$(jq '[.experiments[].variants[]] | length + 1' "$result")" ] ||
  fail "the CSV has no row for each variant"
expect_match 'startup: ' "$work/micro.md"
need_tools gnuplot
expect_match '<svg' "$work/micro.html"

# expect_figure NAME LABEL FILTER: true of the first variant with that label.
expect_figure() {
  jq -e --arg name "$1" --arg wanted "$2" "first(.experiments[] | select(.name == \$name)
    | .variants[] | select(.label == \$wanted)) | $3" "$result" >/dev/null || fail "$*"
}
expect_figure walk tex '.figures.working_set_bytes == 8 * .at'
expect_figure walk 'tex, back links' '.figures.working_set_bytes == 16 * .at'
expect_figure walk luatex '.figures.working_set_bytes == 56 * .at'
expect_figure lua-api '2 layers' '.calls_by_name | .["node.direct.getnext"] == 1
  and .["wrapper2.getnext"] == 1 and .["wrapper3.getnext"] == null'
expect_figure lua-api bulk '.figures.calls == 1 / 500'
expect_figure attributes 'list and cache' '.figures | .cache_bytes == 4096 and .misses == 1 / 25'
expect_figure keywords '\advance\total 7' '.figures.push_backs == 1'
expect_figure keywords '\advance\total by 7' '.figures.push_backs == 0'
expect_figure startup 'pages alone' '.figures["pages/s"] * .ns / 1e9 - 1 | fabs < 1e-6'
expect_json 'any(.experiments[]; .pays_from | objects | has("code cache"))' "$result"

expect_status 0 "$TSBENCH" report "$result"
expect_same "$work/out" "$work/printed"
jq '.experiments[0].variants[0].ns = "soon"' "$result" >"$work/damaged.json"
expect_refusal 'is damaged' report "$work/damaged.json"

expect_status 0 "$TSBENCH" micro csname dispatch csname --quick --rounds 1 --json -
expect_json '[.experiments[].name] == ["csname", "dispatch"]'
expect_status 2 env PATH="$work" "$TSBENCH" micro csname --instructions
