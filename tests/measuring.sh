# shellcheck shell=bash
# Sourced after harness.sh by the tests that read results.
: "${work:?}"
need_tools jq

# excerpt BUNDLED_TEXT PARAGRAPHS: writes the text's start to $work/BUNDLED_TEXT.
excerpt() { grep -m "$2" . "$(dirname "$TSBENCH")/share/tsbench/corpora/$1" >"$work/$1"; }

# expect_json FILTER [FILE]: the jq filter is true of the file, by default the last output.
expect_json() { jq -e "$1" "${2:-$work/out}" >/dev/null || fail "not true: $1"; }

# quickly ARGUMENT...: one round with no cache misses, as JSON in $work/out.
quickly() { expect_status 0 "$TSBENCH" --rounds 1 --cache off --json - "$@"; }

expect_narrow() { [ "$(wc -L <"$1")" -le 100 ] || fail "wider than 100 columns: $(cat "$1")"; }

# filter NAME BODY: writes a plugin, $work/NAME.lua, that runs BODY on each paragraph's `head`.
filter() {
  printf 'luatexbase.add_to_callback("pre_linebreak_filter", function(head)\n%s\nreturn true\nend, "test")\n' \
    "$2" >"$work/$1.lua"
}
