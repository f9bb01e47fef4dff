#!/bin/bash
# Comparisons: which configurations run, and what the result says of them.
source tests/harness.sh
source tests/measuring.sh
excerpt japanese.txt 30
excerpt english.txt 30
japanese=$work/japanese.txt english=$work/english.txt

quickly "$japanese" "$english"
expect_json '.format == 1 and [.runs[].config | [.layout, .passes, .callbacks]] == [
  ["tex", "fused", "none"], ["luatex", "separate", "none"], ["luatex", "separate", "spacing"],
  ["tex", "fused", "none"], ["luatex", "separate", "none"], ["luatex", "separate", "all"]]'
expect_json '[.runs[] | [.text, .digest]] | unique | length == 2'
expect_json 'all(.runs[]; .cache_source == "none" and all(.pages[]; has("l1d_misses") and .l1d_misses == null))'
expect_json 'all(.runs[]; (([.pages[].ns] | add) / .ns - 1 | fabs) < 0.001
  and (([.phases[]] | add) / .ns - 1 | fabs) < 0.001
  and ([.pages[].lua_calls] | add) == .counters.lua_calls
  and ([.lua_calls_by_name // {} | .[]] | add // 0) == .counters.lua_calls)'
expect_json '[.runs[].counters.lua_calls > 0] == [false, false, true, false, false, true]'
expect_json '.runs[0].pages[0] | .lines == 48 and .glyphs > 1500 and .nodes > .glyphs'
expect_json '.runs[1].versus_baseline | .ratio > 0 and .low == null and .verdict == "unclear"'
digest=$(jq -r '.runs[0].digest' "$work/out")
expect_status 0 "$TSBENCH" typeset --dump digest "$japanese"
expect_match "^$digest\$" "$work/out"

# Lists multiply, and what is impossible is skipped with its reason.
quickly --layout tex,runs --passes all --callbacks none,all "$english"
expect_json '[.runs[].label] == ["tex separate", "tex separate callbacks=all", "tex fused",
  "runs separate", "runs fused"] and (.skipped | length) == 3
  and .varied == ["layout", "passes", "callbacks"]'
quickly --layout luatex,luatex - <"$english"
expect_json '[.runs[].label] == ["luatex separate", "luatex separate (2)"]
  and .texts[0].name == "standard input"'
quickly --callbacks all --backend all mixed.txt
expect_json '.texts[0].bundled and [.runs[] | .config.callbacks] == ["all", "all"]
  and .runs[0].finish_ns == null and .runs[1].finish_ns > 0 and .runs[1].phases.output > 0'
quickly --shaper harfbuzz --shaper-cache all "$english"
expect_json '.runs[0].shaper_cache | .hit_rate > 0 and .hit_rate < 1 and .bytes > 0'
quickly --tokens linked,array macros.tex
expect_json 'all(.runs[]; .counters.expansions > 0 and ([.pages[].expansions] | add) == .counters.expansions)'

# The knobs are real.
quickly --layout tex,luatex,luametatex "$english"
expect_json '[.runs[].config | [.glyph_bytes, .links]] == [[8, "single"], [56, "double"], [120, "double"]]
  and ([.runs[].node_bytes] | . == sort and .[0] * 2 < .[1])'
echo '吾輩は猫である。' >"$work/cat.txt"
quickly --glyph-bytes 56,256 "$work/cat.txt"
expect_json '.runs[1].node_bytes - .runs[0].node_bytes == 200 * .runs[0].glyphs'
quickly --keep-pages 1,4 "$japanese"
expect_json '.runs[1].peak_bytes > 2 * .runs[0].peak_bytes'

# A plugin is compared with its absence, has a fresh state in each round, and prints once.
filter talker 'count = (count or 0) + 1 assert(count <= 30) if count == 1 then print("hello") end'
expect_status 0 "$TSBENCH" --plugin "$work/talker.lua" --rounds 3 --cache off --json - "$english"
expect_json '[.runs[].config.plugins] == [false, true] and (.runs[1].rounds_ns | length) == 3'
[ "$(grep -c hello "$work/err")" = 1 ] || fail "the plugin's message: $(cat "$work/err")"

quickly --shaper builtin,plugin --plugin "$work/talker.lua" "$english"
expect_json '[.runs[].config.plugins] == [false, true]'
expect_refusal 'needs a --plugin' --shaper plugin "$english"

# Pages that should agree and do not: this text gets wider each time that it is read.
printf '\\directlua{local f = io.open("%s", "a") f:write("x") tex.hsize = f:seek("end") * 2000000 f:close()}\n%s\n\\bye\n' \
  "$work/tally" "$(head -1 "$english")" >"$work/shifty.tex"
expect_refusal 'must typeset the same pages' --layout tex,luatex "$work/shifty.tex"

# The terminal's report, which a saved result gives again.
expect_status 0 "$TSBENCH" --pages --rounds 6 --cache off --json "$work/saved.json" "$japanese"
cp "$work/out" "$work/first"
[ ! -s "$work/err" ] || fail "a progress bar with no terminal: $(cat "$work/err")"
expect_narrow "$work/first"
expect_match '^ +2 +C +48 ' "$work/first"
expect_match '^Noise floor: ±' "$work/first"
expect_match '^A +tex fused +[0-9,]+ .* baseline' "$work/first"
expect_status 0 "$TSBENCH" report "$work/saved.json"
expect_same "$work/first" "$work/out"

# Ctrl-C reports the finished rounds. Here the plugin presses it, in its ninth run.
cat >"$work/impatient.lua" <<END
local tally = io.open("$work/runs", "a")
tally:write("x")
if tally:seek("end") == 9 then io.popen("kill -INT \$PPID"):close() end
tally:close()
END
expect_status 0 "$TSBENCH" --plugin "$work/impatient.lua" --shell-escape --rounds 500 --json - english.txt
expect_json '.texts[0] | .interrupted and .rounds >= 4 and .rounds < 9'
