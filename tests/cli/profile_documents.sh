#!/bin/bash
# A document's profile in the real LuaTeX: who is billed, and what the reports show.
source tests/harness.sh
need_tools lualatex jq gnuplot

# expect_json FILTER FILE
expect_json() { jq -e "$1" "$2" >/dev/null || fail "not true of $2: $1"; }

TEXMFOUTPUT=$work TRUE_TIMES=$work/true.txt expect_status 0 "$TSBENCH" profile --pages \
  tests/documents/planted/planted.tex --json "$work/planted.json" --folded "$work/stacks" \
  --html "$work/page.html" --chart "$work/chart.svg" --csv "$work/pages.csv"
cp "$work/out" "$work/report"
expect_match '^planted.tex: .* for 12 pages, in LuaHBTeX 1\.' "$work/report"
expect_match '^The slowest is page 7, .* mostly onepage' "$work/report"
expect_match 'warm run.*lacked planted.aux' "$work/report"

# Both sides count the processor's time in the same run, so a busy machine moves neither.
[ "$(wc -l <"$work/true.txt")" = 6 ] || fail "not six planted costs"
while read -r package ns; do
  expect_json ".document.packages[] | select(.name == \"$package\") | .ns / $ns | . > 0.6 and . < 1.4" \
    "$work/planted.json"
done <"$work/true.txt"
expect_json '.document | ([.packages[].ns] | add) == .ns and
  ([.pages[].ns] | add) + .before_pages_ns + .after_pages_ns == .ns' "$work/planted.json"
expect_json '.document.packages | map({(.name): .}) | add |
  .inlua.lua_ns > 4 * .inlua.macros_ns and .inloop.macros_ns > 4 * .inloop.lua_ns and
  .luaotfload.loading_ns > 0 and (has("unknown") | not)' "$work/planted.json"
for line in inlua-filter.lua:6 indirectlua.sty:8 incoroutine.lua:6 onepage.sty:4; do
  expect_json "[.document.lines[:5][].at] | index(\"$line\")" "$work/planted.json"
done
expect_match '^pre_linebreak_filter +counting +inlua .* 36$' "$work/report"
expect_match '^add_up +indirectlua.sty:5 ' "$work/report"
expect_match '^\\looping +inloop ' "$work/report"
expect_match '^planted.tex:14 .*onepage' "$work/report"
expect_json '.document.fonts[0].name | test("lmroman10")' "$work/planted.json"
expect_json '.document.pages | all(.callbacks > 0 and .live_nodes > 0 and .lua_ns <= .ns)' \
  "$work/planted.json"
expect_match '^label,page,ns,lua_ns,callbacks,live_nodes,package' "$work/pages.csv"
expect_match ';planted.tex;\\onepage;.*line_break;.*pre_linebreak_filter "counting";count_up .* [0-9]+$' \
  "$work/stacks"
expect_match 'Each page, by package' "$work/chart.svg"
expect_match 'id="flame-graph"' "$work/page.html"

expect_status 0 "$TSBENCH" report "$work/planted.json" --folded "$work/stacks-again"
expect_same "$work/report" "$work/out"
expect_same "$work/stacks" "$work/stacks-again"
jq 'del(.document.flame)' "$work/planted.json" >"$work/damaged.json"
expect_refusal 'damaged: document.flame' report "$work/damaged.json"

jq '.runs[0].rounds_ns[0] -= 2e8 | .runs[0].ns -= 2e8 |
  (.document | (.packages[] | select(.name == "inlua").ns), (.filters[] | select(.filter == "counting").ns),
   (.functions[] | select(.name == "count_up").self_ns)) -= 2e8' "$work/planted.json" >"$work/old.json"
expect_status 1 "$TSBENCH" compare "$work/old.json" "$work/planted.json" --fail-above 2%
expect_match '1 +package +inlua ' "$work/out"
expect_match 'Lua filter +pre_linebreak_filter "counting"' "$work/out"
expect_match 'Lua function +count_up \(inlua-filter.lua\)' "$work/out"
expect_status 0 "$TSBENCH" compare "$work/planted.json" "$work/old.json" --fail-above 2%

# The kernel has one cost of the same size, which stands in the document itself.
expect_status 0 "$TSBENCH" profile tests/documents/planted/forms.tex --json "$work/forms.json"
for package in optional environment delimited spanning beginning beginninglua shipping late; do
  expect_json ".document | (.macros[] | select(.name == \"\\\\loop\").self_ns) as \$one |
    .packages | map({(.name): .ns}) | add | .$package > \$one / 3 and .idle < \$one / 3" \
    "$work/forms.json"
done

# The findings, in plain TeX with callback.register; and a name that would end a script element.
cat >"$work/waste.lua" <<'END'
local paragraphs = 0
callback.register("pre_linebreak_filter", function()
  collectgarbage("step")
  load("return 1")
  return true
end)
callback.register("post_linebreak_filter", function()
  paragraphs = paragraphs + 1
  for _ = 1, paragraphs * 200000 do end
  return true
end)
END
cat >"$work/waste.tex" <<'END'
\directlua{dofile("waste.lua")}
\expandafter\def\csname </script><b>\endcsname{\loop\advance\count1 1 \ifnum\count1<100000 \repeat\relax}
\csname </script><b>\endcsname
\loop Page.\vfill\eject\ifnum\pageno<41 \repeat
\bye
END
expect_status 1 "$TSBENCH" profile "$work/waste" --html "$work/page.html"
expect_match 'waste.lua:3: forced-gc: the collector is forced to run 40 times' "$work/out"
expect_match 'waste.lua:4: compile-in-callback: code is compiled 40 times' "$work/out"
expect_match 'waste.lua:9: superlinear: ' "$work/out"
expect_match 'u003c/script>' "$work/page.html"
[ "$(grep -o '</script>' "$work/page.html" | wc -l)" = 2 ] || fail "a macro's name is markup"

expect_status 1 "$TSBENCH" profile tests/faults/slow-forced-gc.lua mixed.txt --engine luatex --rounds 2 \
  --json "$work/plugin.json"
expect_match 'slow-forced-gc.lua:4: forced-gc' "$work/out"
expect_json '(.document.pages | length) > 1 and (.runs[0].rounds_ns | length) == 2' "$work/plugin.json"
