#!/bin/bash
# The probe changes neither the run nor the user's folder, and a run that goes wrong says why.
source tests/harness.sh
need_tools lualatex luajittex context latexmk jq
export SOURCE_DATE_EPOCH=0 FORCE_SOURCE_DATE=1
export TMPDIR="$work/a: \$tmp"
mkdir -p "$TMPDIR" "$work/my thesis"/{'part one/deeper',figures,a,b,c,d,e}
cd "$work/my thesis"

snapshot() { (cd "$work" && find 'my thesis' outside.tex -printf '%p %y %m %s %T@\n' | sort); }

echo 'From outside.' >../outside.tex
echo 'A chapter.\label{here} \input{../outside}' >'part one/chapter.tex'
echo kept | tee notes.txt 'part one/deeper/old.txt' 'part one/deeper/moved.txt' >/dev/null
cat >'my thesis.tex' <<'END'
\documentclass{article}
\begin{document}
\include{part one/chapter}
\directlua{
  local notes = assert(io.open("notes.txt", "a+"))
  notes:write("more") notes:seek("set")
  assert(notes:read("a"):find("^kept.more"))
  assert(lfs.mkdir("part one/deeper/new") or lfs.isdir("part one/deeper/new"))
  os.remove("part one/deeper/old.txt") os.rename("part one/deeper/moved.txt", "here.txt")
  lfs.touch("../outside.tex", 1, 1) lfs.link("old.txt", "figures/link.txt", true)
  assert(status.shell_escape == 0 and not os.getenv("TEXMF_OUTPUT_DIRECTORY"))
  local start = os.gettimeofday() os.sleep(0.1) assert(os.gettimeofday() - start > 0.09)
  local function filter() return true end
  luatexbase.add_to_callback("hpack_filter", filter, "mine")
  assert(luatexbase.remove_from_callback("hpack_filter", "mine") == filter)
}
Page \pageref{here}.
\end{document}
END
echo kept | tee {a,b,c,d,e}/file >/dev/null
cat >shell.tex <<'END'
\directlua{assert(os.execute("sed -i s/k/K/ a/file && chmod 600 b/file && ln -sf file c/link && " ..
  "tar cf d/file notes.txt && ln -s e other && echo >other/file") == 0)}\bye
END
snapshot >"$work/before"
expect_status 0 "$TSBENCH" profile shell.tex --shell-escape
TEXMF_OUTPUT_DIRECTORY=$PWD expect_status 0 "$TSBENCH" profile 'my thesis.tex' --json "$work/thesis.json"
expect_match '^my thesis.tex: .* for 2 pages' "$work/out"
jq -e '.document.packages[] | select(.kind == "document") | .lua_ns > 9e7' "$work/thesis.json" \
  >/dev/null || fail "waiting is not billed"
snapshot >"$work/after"
expect_same "$work/before" "$work/after"
[ -z "$(ls -A "$TMPDIR")" ] || fail "a scratch folder is left"

# Each run of a command is reported, and the PDF and the log are those of a run without the probe.
cat >paper.tex <<'END'
\documentclass{article}
\begin{document}\tableofcontents\section{One}An office, $x^2$.\end{document}
END
expect_status 0 "$TSBENCH" profile --json "$work/paper.json" -- latexmk -lualatex paper
expect_match '^paper.tex, run 2: ' "$work/out"
jq -e '(.runs | length) == (.earlier_documents | length) + 1' "$work/paper.json" >/dev/null ||
  fail "not a document for each run"
cp paper.pdf paper.log "$work"
expect_status 0 lualatex -recorder paper.tex
expect_same paper.pdf "$work/paper.pdf"
expect_same paper.log "$work/paper.log"
expect_refusal 'started no LuaTeX' profile -- latexmk -lualatex paper

printf '%s\n' '\starttext\ctxlua{assert(status.shell_escape == 0)}Text.\stoptext' >context.tex
# Debian 13 sets ConTeXt up for LuaMetaTeX alone.
luatex_is_modelled || XDG_CACHE_HOME='' expect_status 0 luatex --luaonly "$(type -P mtxrun.lua)" --generate
XDG_CACHE_HOME='' expect_status 0 "$TSBENCH" profile context.tex
expect_match '^context.tex: .* for 1 page, in LuaTeX' "$work/out"
[ ! -e context.tuc ] || fail "ConTeXt wrote to the folder"

# expect_stop REGEX TEX: on its second page, the document stops with that message and a profile.
expect_stop() {
  printf '%s\n' 'One.\vfill\eject Two.' "$2" '\bye' >stop.tex
  expect_status 2 "$TSBENCH" profile stop.tex --timeout 0.5
  expect_match "$1" "$work/err"
  expect_match '^stop.tex: .* so far for 1 page' "$work/out"
}
expect_stop '! Undefined control sequence' '\oops'
expect_stop "I can't find file .absent" '\input absent'
expect_stop '\]:1: mine' '\directlua{error("mine")}'
expect_stop 'raise --timeout.* on page 2' '\def\spin{\spin}\spin'
expect_stop 'in Lua at stop.tex:2' '\directlua{while true do end}'
expect_stop 'raise --timeout' '\directlua{os.sleep(100)}'
expect_stop 'crashed .* in Lua at stop.tex:2' '\directlua{node.direct.setnext(2000000000, 1)}'

printf '%s\n' '\directlua{io.open(os.getenv("STARTED"), "w"):close()}\def\spin{\spin}\spin' >spin.tex
set -m # or the shell would have a background job ignore Ctrl-C
TEXMFOUTPUT=$work STARTED=$work/started "$TSBENCH" profile spin.tex >"$work/out" 2>"$work/err" &
until [ -e "$work/started" ] || ! kill -0 $!; do sleep 0.05; done
kill -INT $!
status=0
wait $! || status=$?
set +m
[ "$status" = 2 ] || fail "status $status after Ctrl-C"
expect_match '! Interruption' "$work/err"
expect_match '^spin.tex: .* so far' "$work/out"

# Time in which the engine is stopped is not the document's.
# shellcheck disable=SC2016
printf '%s\n' '\directlua{os.execute("p=$PPID; kill -STOP $p; sleep 1; kill -CONT $p")}\bye' >paused.tex
expect_status 0 "$TSBENCH" profile paused.tex --shell-escape --json "$work/paused.json"
jq -e '.document.ns < 9e8' "$work/paused.json" >/dev/null || fail "a stop is billed"

# Being ended also ends a LuaTeX that a command has started.
rm "$work/started"
TEXMFOUTPUT=$work STARTED=$work/started "$TSBENCH" profile -- \
  sh -c 'luatex spin.tex & echo $! >engine; wait' >"$work/out" 2>"$work/err" &
until [ -e "$work/started" ] || ! kill -0 $!; do sleep 0.05; done
sleep 0.5
kill -TERM $!
wait $! || true
timeout 5 tail -s 0.05 --pid "$(cat engine)" -f /dev/null ||
  grep -q 'State:.Z' "/proc/$(cat engine)/status" || { kill "$(cat engine)" && fail "LuaTeX is left running"; }

# LuaJIT is a Lua that the probe does not understand.
printf '%s\n' '\catcode123=1 \catcode125=2 \directlua{for i = 1, 1e7 do end}\end' >bare.tex
expect_status 0 "$TSBENCH" profile -- luajittex -ini bare.tex
expect_match "Lua's functions and filters are left out" "$work/out"

for engine in pdflatex:pdfTeX xelatex:XeTeX luametatex:LuaMetaTeX; do
  expect_refusal "is ${engine#*:}, which cannot be probed" profile paper.tex --engine "${engine%:*}"
done
expect_refusal 'is pdfTeX' profile -- pdflatex paper
expect_refusal 'cannot find the engine absent' profile paper.tex --engine absent
expect_refusal 'cannot read absent.tex' profile absent.tex
expect_refusal '--hsize is for a plugin' profile paper.tex --hsize 10cm
expect_refusal "run: tsbench profile 'my thesis.tex'" 'my thesis.tex'
expect_refusal 'run: tsbench profile context.tex' typeset context.tex
