#!/bin/bash
# A signal that ends tsbench leaves no draft or scratch folder, and an older file stays whole.
# shellcheck source=tests/harness.sh
source tests/harness.sh
set -m # or background jobs would ignore Ctrl-C
mkdir "$work/made"
export TMPDIR=$work/made

# stop_when GLOB SIGNAL ARGUMENT...: once the glob matches, signals tsbench until it ends.
stop_when() {
  local glob=$1 signal=$2 status=0
  shift 2
  "$TSBENCH" "$@" >/dev/null 2>"$work/err" &
  until compgen -G "$TMPDIR/$glob" >/dev/null; do
    kill -0 $! || fail "it ended too soon: $(cat "$work/err")"
    sleep 0.02
  done
  while kill -s "$signal" $! 2>/dev/null; do sleep 0.02; done
  wait $! || status=$?
  [ "$status" = $((128 + $(kill -l "$signal"))) ] || fail "status $status after $signal: $*"
  [ "$(ls -A "$TMPDIR")" = out.pdf ] || fail "$signal left: $(ls -A "$TMPDIR")"
}

echo 'luatexbase.add_to_callback("pre_linebreak_filter", function() while true do end end, "stall")' \
  >"$work/stall.lua"
echo older >"$TMPDIR/out.pdf"
for signal in INT TERM HUP; do
  stop_when 'out.pdf.*' "$signal" typeset mixed.txt --plugin "$work/stall.lua" -o "$TMPDIR/out.pdf"
done
expect_match '^older$' "$TMPDIR/out.pdf"

# An engine that never ends holds `peers` until the second Ctrl-C.
need_tools hyperfine
mkdir "$work/bin"
for engine in pdftex luatex; do
  printf '#!/bin/sh\nmkdir deep\nexec sleep 60\n' >"$work/bin/$engine"
  chmod +x "$work/bin/$engine"
done
for signal in INT TERM; do PATH=$work/bin:$PATH stop_when 'tsbench-*/deep' "$signal" peers english.txt; done

# A reader that leaves early costs no export.
{ "$TSBENCH" --pages --cache off --rounds 1 japanese.txt --json "$work/piped.json" || true; } | true
[ -s "$work/piped.json" ] || fail "a closed pipe lost the JSON"
