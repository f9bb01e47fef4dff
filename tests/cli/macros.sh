#!/bin/bash
# The macro processor against plain LuaTeX: the messages and lines of each document in
# tests/macros/documents.tex. LuaTeX reads them all in one run, each in a group.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex

mkdir "$work/documents"
awk -v folder="$work/documents" '
  /^%% / { file = sprintf("%s/%02d-%s.tex", folder, ++count, $2)
           print "\\def\\space{ }\\message{" $2 ":}%" >file; next }
  { print >file }' tests/macros/documents.tex
{ printf '%s\n' '\message{bundled:}'; sed '/^\\bye/d; s/|1902//' corpora/macros.tex; } >"$work/documents/bundled.tex"
documents=("$work"/documents/*.tex)
[ "${#documents[@]}" -ge 30 ] || fail "only ${#documents[@]} documents"
for document in "${documents[@]}"; do printf '{%s\n\\par}\n' "$(cat "$document")"; done >"$work/all.tex"

# The reference sets up the page and then runs this, which keeps its log as well.
cat >"$work/input.lua" <<LUA
tex.sprint([[\\tracinglostchars=0 \\input "$work/all.tex" \\message{END}]])
luatexbase.add_to_callback("wrapup_run", function()
  io.open("$work/log", "w"):write(io.open("job.log"):read("a")):close()
end, "log")
LUA

# compare HSIZE KNOB...
compare() {
  local hsize=$1 document
  shift
  max_print_line=100000 HSIZE=$hsize tests/reference/luatex-lines /dev/null "$work/input.lua" >"$work/expected"
  sed -n 's/.*all\.tex \(.*\)) END.*/\1/p' "$work/log" | sed -E 's/ ([a-z-]+:)/\n\1/g' >"$work/expected-messages"
  : >"$work/lines"
  for document in "${documents[@]}"; do
    expect_status 0 "$TSBENCH" typeset "$@" --hsize "$hsize" --dump lines "$document"
    cat "$work/out" >>"$work/lines"
    sed "/^tsbench: warning: .* overfull line/d" "$work/err" | paste -sd " "
  done >"$work/messages"
  expect_same "$work/expected-messages" "$work/messages"
  expect_same "$work/expected" "$work/lines"
}

compare 400pt
compare 120pt --tokens array --layout tex
compare 200pt --tokens scattered --token-bytes 24 --layout luametatex

printf 'Fine.\n\\undefined\n' >"$work/bad.tex"
expect_refusal 'bad.tex:2: undefined control sequence \\undefined' typeset "$work/bad.tex"
printf '\n\n\\directlua{error("oh")}\n' >"$work/bad.tex"
expect_refusal 'bad.tex:3: .*oh' typeset "$work/bad.tex"

sed '/message{lua-/,$d' "$work/all.tex" >"$work/joined.tex"
for document in "$work/joined.tex" macros.tex; do
  for layout in luatex tex luametatex runs; do
    for passes in separate fused; do
      "$TSBENCH" typeset --layout $layout --passes $passes --hsize 150pt --dump digest "$document" 2>/dev/null
    done
  done | sort -u >"$work/digests"
  [ "$(wc -l <"$work/digests")" = 1 ] || fail "the layouts and passes disagree on $document"
done
