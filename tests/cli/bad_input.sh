#!/bin/bash
# Bad input gets one line that names the cause, and exit status 2.
source tests/harness.sh
source tests/measuring.sh

refused() {
  expect_refusal "$@"
  [ "$(wc -l <"$work/err")" = 1 ] || fail "more than one line: $(cat "$work/err")"
  [ ! -s "$work/out" ] || fail "output despite the error: $(cat "$work/out")"
}

text=$work/text.txt
echo 'Some words.' >"$text"
printf 'fine\n\nbad \xff byte\n' >"$work/latin.txt"
printf ' \n\n' >"$work/blank.txt"
: >"$work/empty.txt"
for command in measure typeset explain scale; do
  refused 'cannot read .*/none.txt: No such file' "$command" "$work/none.txt"
  refused 'cannot read none.txt.*bundled texts are .*japanese.txt' "$command" none.txt
  refused 'Is a directory' "$command" "$work"
  refused 'latin.txt: line 3 .*UTF-8' "$command" "$work/latin.txt"
  refused 'empty.txt.*(empty|no text)' "$command" "$work/empty.txt"
  refused 'blank.txt.*(empty|no text)' "$command" "$work/blank.txt"
  refused 'No Such Family' "$command" --font 'No Such Family' "$text"
  refused 'unknown option --colour; the options are .*--hsize' "$command" --colour=red "$text"
  refused 'too few arguments; usage: tsbench' "$command"
done
refused 'none.txt' "$text" "$work/none.txt"
refused 'too many arguments' typeset "$text" "$text"

refused "unknown value 'troff' for --layout; the values are luatex, tex, luametatex, runs" \
  --layout tex,troff "$text"
refused "unknown value '' for --passes" --passes fused, "$text"
refused '--layout needs a value' "$text" --layout
refused '--pages takes no value' --pages=3 "$text"
refused 'takes one value for --layout' typeset --layout all "$text"
for number in 0 -1 1025 1.5 1e2 0x10 nan all 99999999999999999999; do
  refused "--glyph-bytes takes a whole number from 1 to 1024, not '$number'" \
    --glyph-bytes "$number" "$text"
done
refused '--hsize must be from 1pt to 16383pt' --hsize 16384pt "$text"
refused '--hsize takes a positive length in pt' --hsize 3furlongs "$text"
refused 'more than 4096 configurations' --keep-pages "$(seq -s, 99)" --attributes "$(seq -s, 99)" "$text"

refused 'runs layout .* no Lua' --layout runs --callbacks empty "$text"
refused 'fused passes cannot be replaced' typeset --passes fused --callbacks all "$text"
refused 'TeX input' scale macros.tex

refused 'cannot write .*/none/out.json' --json "$work/none/out.json" "$text"
refused 'only one result can go to standard output' --json - --csv - "$text"
refused 'cannot both write' --json "$work/same" --csv "$work/same" "$text"
refused 'which is an input' --json "$text" "$text"
refused 'which is an input' typeset -o "$text" "$text"
refused 'cannot both go to standard output' typeset -o - --dump lines "$text"
expect_match '^Some words.$' "$text"
"$TSBENCH" typeset --dump lines "$text" >/dev/full 2>"$work/err" && fail "a full disk went unnoticed"
expect_match 'cannot write standard output' "$work/err"

refused 'none.lua' --plugin "$work/none.lua" "$text"
filter broken 'error("planted")'
echo old >"$work/kept.json"
expect_refusal 'broken.lua:2: planted' --plugin "$work/broken.lua" --json "$work/kept.json" "$text"
expect_match '^old$' "$work/kept.json"

# AddressSanitizer cannot start within such a limit.
if (ulimit -v 200000 && "$TSBENCH" --version) >/dev/null 2>&1; then
  filter greedy 'kept = {} while true do kept[#kept + 1] = ("x"):rep(1e6) end'
  (
    ulimit -v 200000
    refused 'memory' --glyph-bytes 1024 --keep-pages 1000 english.txt
    expect_refusal 'memory' typeset --plugin "$work/greedy.lua" "$text"
  )
fi

expect_status 0 "$TSBENCH" typeset --cache off mixed.txt
expect_refusal 'typeset counts no cache misses' typeset --cache simulated mixed.txt

expect_status 0 "$TSBENCH" --lua-api all --rounds 1 --cache off "$text"
expect_match 'warning: --lua-api changes nothing without --callbacks' "$work/err"
