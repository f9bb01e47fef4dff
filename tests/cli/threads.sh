#!/bin/bash
# --threads gives the same pages in every command that takes it, and says what it cannot do.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools gnuplot jq

# expect_json FILTER
expect_json() { jq -e "$1" "$work/result.json" >/dev/null || fail "not so: $1"; }

for text in english.txt japanese.txt mixed.txt; do
  for layout in luatex runs; do
    for threads in 1 2; do
      "$TSBENCH" typeset "$text" --layout "$layout" --threads "$threads" --dump lines \
        -o "$work/$threads.pdf" >"$work/$threads.lines"
    done
    expect_same "$work/1.pdf" "$work/2.pdf"
    expect_same "$work/1.lines" "$work/2.lines"
  done
done

expect_status 0 "$TSBENCH" --threads 1,2 --callbacks none,empty --pages --cache off --rounds 2 \
  --json "$work/result.json" --csv "$work/result.csv" english.txt
expect_match 'serial share +on 8 cores +on 64 cores' "$work/out"
expect_match 'computed, not measured' "$work/out"
expect_match 'Skipped .*threads=2 callbacks=empty: Lua callbacks and plugins' "$work/out"
expect_match ',threads,.*' "$work/result.csv"
expect_json '[.runs[] | [.config.threads, .threads_run]] == [[1, 1], [1, 1], [2, 2]]'
expect_json '.runs[0].serial_share == null and (.runs[2].serial_share | . > 0 and . < 1)'
expect_json '[.runs[0, 2] | [.digest, [.pages[] | .lines, .glyphs, .nodes, .node_bytes, .break_candidates]]] | .[0] == .[1]'
expect_json '.runs[2] | (([.pages[].ns] | add) / .ns - 1 | fabs) < 0.001'
expect_json '.runs[2].pages | all(.phases | .build > 0 and .break > 0 and .free > 0)'

# Lines are freed as their pages are, so memory does not grow with the text.
expect_status 0 "$TSBENCH" --threads 2 --keep-pages 1,1000 --cache off --rounds 1 \
  --json "$work/result.json" english.txt
expect_json '.runs[0].peak_bytes < .runs[1].peak_bytes / 4'

# Misses are absent, and never 0.
expect_status 0 "$TSBENCH" --threads 2 --rounds 1 --json "$work/result.json" english.txt
expect_json '.runs[0] | .cache == null and .cache_source == "none" and .pages[0].l1d_misses == null'

cores=$(nproc)
expect_status 0 "$TSBENCH" --threads 256 --cache off --rounds 1 --json "$work/result.json" english.txt
expect_json ".runs[0].threads_run == ([([$cores, 2] | max), 256] | min)"
if [ "$cores" -lt 256 ]; then
  expect_match 'warning: --threads 256 runs [0-9]+ threads' "$work/err"
  expect_json '.runs[0] | .label == "luatex separate threads=256 (\(.threads_run) run)"'
fi
jq '.runs[0].threads_run += 1' "$work/result.json" >"$work/more.json"
expect_status 0 "$TSBENCH" compare "$work/result.json" "$work/more.json"
expect_match 'ran [0-9]+ threads, and had run' "$work/out"

# One paragraph gains nothing from more cores.
printf 'Only one thread can set this paragraph. %.0s' {1..2000} >"$work/paragraph.txt"
expect_status 0 "$TSBENCH" --threads 2 --cache off --rounds 3 "$work/paragraph.txt"
expect_match '^A +2 +[0-9.]+% +[0-9.]+% +1\.[0-9]× +1\.[0-9]×' "$work/out"

# A result from before the knob answers to one thread, also where the label names it.
expect_status 0 "$TSBENCH" --threads 1,2 --cache off --rounds 1 --json "$work/result.json" english.txt
expect_status 0 "$TSBENCH" compare tests/results/0.1.0/measure.json "$work/result.json"
expect_match 'only the new result has luatex separate threads=2' "$work/out"
expect_match 'only the old result has tex separate' "$work/out"

# Only one thread's time is freed of other programs', so a busy core must be told of.
jq '.runs[1].preempted_share = 0.01' "$work/result.json" >"$work/calm.json"
expect_status 0 "$TSBENCH" report "$work/calm.json"
! grep -q 'waited for a core' "$work/out" || fail "a warning with free cores"
core=$(taskset -cp $$ | grep -oE '[0-9]+$')
taskset -c "$core" timeout 30 sh -c 'while :; do :; done' &
rival=$!
expect_status 0 taskset -c "$core" "$TSBENCH" --threads 2 --cache off --rounds 3 \
  --html "$work/busy.html" english.txt
kill "$rival"
expect_match 'Warning: threads waited for a core' "$work/out"
expect_match 'Threads waited for a core' "$work/busy.html"

echo 'return' >"$work/idle.lua"
expect_refusal 'Lua callbacks and plugins' typeset --threads 2 --plugin "$work/idle.lua" english.txt
expect_refusal 'Lua callbacks and plugins' verify --threads 2 english.txt
expect_refusal 'macros are expanded in order' typeset --threads 2 macros.tex
expect_refusal 'counted in one table' layout luatex --threads 2 english.txt
expect_refusal 'threads' typeset --threads 0 english.txt
