#!/bin/bash
# --like, and the mechanisms that it turns on.
source tests/harness.sh
source tests/measuring.sh
excerpt english.txt 12

for text in "$work/english.txt" macros.tex; do
  quickly --like all "$text"
  expect_json '[.runs[].label] == ["luatex separate", "like pdftex", "like luatex"]
    and ([.runs[].digest] | unique | length) == 1
    and [.runs[].config.font_lookup] == ["flat", "tfm", "sparse"]'
done

# A knob that is given wins, wherever it stands and even at its default.
quickly --font-lookup flat --like luatex --alloc arena "$work/english.txt"
expect_json '.runs[0] | .label == "like luatex alloc=arena font-lookup=flat"
  and (.config | .font_lookup == "flat" and .alloc == "arena" and .hyphenator == "lists")'

# A mechanism that has no place is left out by --like, and refused when it is asked for.
quickly --like luatex --passes all --links all "$work/english.txt"
expect_json '[.runs[].config.link_repair] == ["off", "off", "on", "off"]'
expect_status 2 "$TSBENCH" typeset --link-repair on --passes fused "$work/english.txt"
expect_match 'link-repair on needs --passes separate' "$work/err"
expect_status 2 "$TSBENCH" typeset --font-lookup tfm --layout runs "$work/english.txt"
expect_match 'font-lookup tfm needs a layout with a node for each glyph' "$work/err"

# The slow ways see what a plugin changes after they have first been used.
filter changes 'paragraphs = (paragraphs or 0) + 1
  local language = lang.new(tex.language)
  if paragraphs == 2 then language:hyphenation("t-h-e-r-e w-h-i-c-h t-h-e-i-r") end
  if paragraphs == 3 then tex.setlccode(101, 0) end
  if paragraphs == 4 then language:clear_patterns() language:patterns("a1 o1n 2nd.") end
  if paragraphs == 5 then language:clear_hyphenation() tex.setlccode(101, 101) end'
quickly --like none,luatex --hsize 60pt --plugin "$work/changes.lua" "$work/english.txt"
expect_json '.runs[0].digest == .runs[1].digest'

expect_status 0 "$TSBENCH" profile "$work/changes.lua" "$work/english.txt" --rounds 1 --json -
expect_json 'all(.runs[].config; .like == "luatex" and .font_lookup == "sparse")'

quickly --like luatex --lua-heap all --callbacks all "$work/english.txt"
expect_json '[.runs[].config.lua_heap] == ["pooled", "malloc"] and .runs[0].digest == .runs[1].digest'

excerpt english.txt 40
quickly --like luatex --hyphenate always,needed "$work/english.txt"
expect_json '.runs | .[0].digest == .[1].digest
  and .[1].counters.words_hyphenated * 2 < .[0].counters.words_hyphenated'
expect_refusal 'hyphenate always needs --passes separate' typeset --passes fused --hyphenate always "$work/english.txt"

filter distrusts ''
filter trusts 'node.fix_node_lists(false)'
quickly --like luatex --plugin "$work/distrusts.lua" "$work/english.txt"
walked=$(jq '.runs[-1].counters.nodes_walked' "$work/out")
quickly --like luatex --plugin "$work/trusts.lua" "$work/english.txt"
expect_json ".runs[-1].counters.nodes_walked < $walked"
