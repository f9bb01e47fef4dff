#!/bin/bash
# What stands out, in made-up results whose answer is known.
# shellcheck disable=SC2016 # the variables are jq's
source tests/harness.sh
source tests/measuring.sh
need_tools script

# Two equal runs of 100 pages, whose times and misses wobble by up to 10%.
cat >"$work/made.jq" <<'END'
def wobble($page): 0.9 + ($page * 37 % 21) / 100;
def page($page): {page: $page, lines: 48, glyphs: 2000, instructions: 1e6, ll_misses: 80,
  l1d_misses: (20000 * wobble($page + 5)), words_hyphenated: 20, break_candidates: 900,
  lua_calls: 1000, lua_heap_bytes: (1e6 + 1000 * $page),
  phases: ({build: 30000, hyphenate: 10000, lua: 30000, break: 30000} | map_values(. * wobble($page)))};
def plain: .texts[0].noise_floor = {ratio: 1, low: 0.99, high: 1.01}
  | .runs[] |= (.pages = [page(range(1; 101))] | .page_count = 100 | .unsettled_pages = 0
    | .config.passes = "fused" | .cache.pages = 100)
  | .runs[1].versus_baseline = {ratio: 1.03, low: 0.9, high: 1.2};
def summed: .runs[] |= (.pages[] |= (.ns = (.phases | add)) | .ns = ([.pages[].ns] | add)
  | .phases = reduce (.pages[].phases | to_entries[]) as $phase ({}; .[$phase.key] += $phase.value));
def b(change): .runs[1].pages[] |= change;
def b_page(pages; change): .runs[1].pages[pages - 1] |= change;
def ratio($ratio): .runs[1].versus_baseline = {ratio: $ratio, low: ($ratio * 0.99), high: ($ratio * 1.01)};
def noisy: .texts[0].noise_floor.high = 1.6;
def in_doubt: .runs[1].unsettled_pages = 1;
def grown: 1 + .page / 100;
END

# expect_remarks CHANGE REGEX: all that is said of the changed result, on one line, matches.
expect_remarks() {
  jq "$(cat "$work/made.jq") plain | $1 | summed" tests/results/0.1.0/measure.json >"$work/made.json"
  expect_status 0 "$TSBENCH" report "$work/made.json"
  expect_narrow "$work/out"
  sed '1,/^What stands out$/d' "$work/out" | tr -s ' \n' ' ' >"$work/said"
  expect_match "^$2 \$" "$work/said"
}
silence='Nothing that can be told from noise\.'
expect_remarks . "$silence"

# Differences.
expect_remarks 'ratio(1)' 'B takes as long as A, to within 2%\.'
slower='b(.phases |= (.kern = 20000 | .ligature = 20000 | .free = 15000 | .pack = 900 | .build -= 6000))'
expect_remarks "$slower | ratio(1.5)" 'B takes 1.50× as long as A: it loses 4.00 ms in passes over the list and 1.50 ms in freeing nodes, and saves 600 µs in building nodes\.'
expect_remarks "$slower" "$silence"
expect_remarks "$slower | ratio(1.5) | noisy" "$silence"
expect_remarks "$slower | ratio(1.5) | .runs[1].config.threads = 2" 'B takes 1.50× as long as A\.'
expect_remarks 'b(.phases.break -= 20000) | ratio(0.8)' 'B takes 0.80× as long as A: it saves 2.00 ms in breaking lines\.'
expect_remarks "$slower"' | ratio(1.5) | .runs += [range(9) as $more | .runs[1] | .versus_baseline.ratio += $more]' \
  '(. takes [^A]* A: [^×]* ){7}3 more configurations differ from A by less\.'
expect_match '^E takes 3.50×' "$work/said"

# Dear pages.
cold='.phases.build += 400000 | .ll_misses = 4000'
expect_remarks ".runs[].pages[0] |= ($cold)" 'Cold caches slow page 1 of A \(5.1× a typical page\) and B \(5.1×\)\.'
threaded='b(.l1d_misses = null | .ll_misses = null) | .runs[1].config.threads = 2'
expect_remarks "b_page(1; $cold) | $threaded" "$silence"
! grep -qE '^B +- +-$' "$work/out" || fail "bars of no misses"
expect_remarks "b_page(1; $cold) | b(.ll_misses = null)" 'Cold caches slow page 1 of B [^.]*\.1× a typical page\)\.'
expect_remarks "b_page(1; $cold) | b(.ll_misses = null) | in_doubt" "$silence"
hyphenating='b_page(40, 7; .phases.hyphenate += 2000 * .page + 100000 | .words_hyphenated = 300)'
expect_remarks "$hyphenating | in_doubt" 'The hyphenating pass slows pages 40 and 7 of B \(up to 2.8× a typical page\)\.'
expect_remarks "$hyphenating"' | .runs[1].config.passes = "separate"' "For no reason .* 'hyphenate' slows pages 40 and 7 of B .*"
expect_remarks 'b_page(range(10; 100; 20); .phases.lua += 200000 + 1000 * .page | .lua_heap_bytes = 1e5 | .ll_misses = 9000)' \
  "Lua's garbage collection slows pages 90, 70, 50 and 2 more of B \\(up to 3.9× a typical page\\)\\."
expect_remarks 'b_page(60; .phases.lua *= 9 | .lua_calls *= 9)' 'More calls from Lua slow page 60 of B [^A-Z]*'
expect_remarks 'b_page(60; .phases[] *= 2 | .glyphs *= 2)' 'Holding more glyphs slows page 60 of B [^A-Z]*'
# A count in another phase, or too small for the time, explains nothing.
for count in '.lua_calls *= 9' '.ll_misses *= 3' '.break_candidates *= 2'; do
  disturbed="b_page(60; .phases.break += 500000 | $count)"
  expect_remarks "$disturbed" "For no reason that is counted, the phase 'break' slows page 60 of B [^A-Z]*"
  expect_remarks "$disturbed | in_doubt" "$silence"
done

# Trends. From page 6 to page 95, `grown` rises by 84%.
climbing='b(.l1d_misses *= grown)'
lead='L1 misses for each glyph \(simulated\)'
expect_remarks "$climbing" "$lead climb through the text, by 8.% in B, and instructions hardly do: the free list scatters\\. Try .*"
expect_match '^B  [▃▄▅]{9}[▄▅▆▇]+[▆▇█]{9} ' "$work/out"
expect_remarks "$climbing | b(.instructions *= 1 + .page / 800)" '.*: the free list scatters.*'
for other in '.config.alloc = "arena"' '.config.plugins = true'; do
  expect_remarks "$climbing | .runs[1] |= ($other)" "$lead climb through the text, by 8.% in B\\."
done
expect_remarks "$climbing | b(.instructions *= 1 + .page / 300)" "Instr[^.]*\\. $lead climb through the text, by 8.% in B\\."
expect_remarks "$climbing | b(if .page > 50 then .l1d_misses = null else . end)" "$lead climb through the first 50 pages, .*"
expect_remarks 'b(.l1d_misses /= grown)' "$lead fall through the text, by 4.% in B\\."
expect_remarks 'b(.phases[] *= grown * grown)' 'Time for each glyph climbs through the text, 3..-fold in B\.'
expect_remarks 'b(.phases[] *= grown) | noisy' "$silence"
expect_remarks 'b((.phases[], .lua_calls) *= grown) | noisy' 'Calls from Lua for each glyph climb [^.]*\. Time [^.]*\.'
expect_remarks 'b((.phases[], .l1d_misses, .instructions, .lua_calls, .glyphs) *= grown)' "$silence"
expect_remarks 'b(if .page > 88 then .l1d_misses *= 2 else . end)' "$silence"
expect_remarks "$climbing | .runs[].pages |= .[:15]" "$silence"

# A pipe and the exports have every row, and a terminal a few, the dearest page among them.
expect_remarks "$hyphenating" 'The hyphenating pass .*'
rows() { grep -cE '^[| ]*[0-9]+[| ]+[AB][| ]+48 ' "$1"; }
[ "$(rows "$work/out")" = 200 ] || fail "a pipe got $(rows "$work/out") rows"
NO_COLOR=1 SHELL=bash work=$work script -qec \
  '"$TSBENCH" report "$work/made.json" --markdown "$work/made.md" --html "$work/made.html"' \
  /dev/null >"$work/screen" </dev/null
[ "$(rows "$work/screen")" = 14 ] || fail "a terminal got $(rows "$work/screen") rows"
expect_match '^ +40 +B ' "$work/screen"
expect_match '^14 of 200 rows' "$work/screen"
[ "$(rows "$work/made.md")" = 200 ] || fail "Markdown got $(rows "$work/made.md") rows"
for file in screen made.md made.html; do
  expect_match 'The hyphenating pass slows pages 40 and 7 of B' "$work/$file"
  expect_match '[▄▅]{3}█[▄▅]{15}█[▄▅]{30}' "$work/$file"
done

NO_COLOR=1 SHELL=bash work=$work script -qec 'stty cols 50; "$TSBENCH" report "$work/made.json"' \
  /dev/null </dev/null | sed '1,/^What stands out/d' | tr -d '\r' >"$work/narrow"
expect_match 'hyphenating pass' "$work/narrow"
[ "$(wc -L <"$work/narrow")" -le 50 ] || fail "wider than the screen: $(cat "$work/narrow")"

# The counts behind the causes are real: this plugin's garbage is collected on page 6 alone.
excerpt japanese.txt 72
filter hoarder 'seen = (seen or 0) + 1
if seen == 1 then collectgarbage("stop") hoard = {} for at = 1, 1e5 do hoard[at] = {} end end
if seen == 33 then hoard = nil collectgarbage() end'
expect_status 0 "$TSBENCH" --pages --layout luatex --plugin "$work/hoarder.lua" --rounds 3 --cache off \
  "$work/japanese.txt"
expect_match "^Lua's garbage collection slows page 6 of A" "$work/out"
