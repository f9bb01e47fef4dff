# shellcheck shell=bash
# Sourced by each test in cli/, which runs from the project's root with $TSBENCH set.
set -euo pipefail
export LC_ALL=C.UTF-8
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache
# Real books, when they stand beside the checkout and BOOKS is not set to the empty string.
books=${BOOKS-$PWD/../shared/corpora}

fail() {
  echo "FAILED at ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# skip REASON: the only way to leave a test early. It is reported with its reason, and fails CI.
skip() {
  echo "SKIPPED ${BASH_SOURCE[-1]}: $*" >&2
  exit 77
}

# need_tools PROGRAM...
need_tools() {
  local tool
  for tool; do type -P "$tool" >/dev/null || skip "$tool is not installed"; done
}

# need_tex_files FILE...
need_tex_files() {
  local file
  need_tools luatex kpsewhich
  for file; do kpsewhich "$file" >/dev/null || skip "TeX has no $file"; done
}

# The model follows LuaTeX 1.15, quirks and all. Later versions have mended some and added functions.
luatex_is_modelled() { [[ $(luatex --version) == *'Version 1.15.'* ]]; }
need_modelled_luatex() { luatex_is_modelled || skip "it compares with LuaTeX 1.15 and that year's packages"; }

# Books are further input for what a test checks anyway, so it is no skip to go without them.
have_books() { [ -d "$books/clean" ]; }

# expect_status STATUS COMMAND...: leaves the command's output in $work/out and $work/err.
expect_status() {
  local expected=$1 status=0
  shift
  "$@" >"$work/out" 2>"$work/err" || status=$?
  [ "$status" = "$expected" ] || fail "status $status, not $expected: $*"$'\n'"$(head -20 "$work/err")"
}

# expect_match REGEX FILE
expect_match() { grep -Eq -- "$1" "$2" || fail "no match for '$1' in:"$'\n'"$(head -40 "$2")"; }

# expect_same FILE FILE
expect_same() { cmp -s "$1" "$2" || fail "$1 and $2 differ:"$'\n'"$(diff "$1" "$2" | head -20)"; }

# expect_refusal REGEX ARGUMENT...: tsbench ends with status 2 and a message that matches.
expect_refusal() {
  local pattern=$1
  shift
  expect_status 2 "$TSBENCH" "$@"
  expect_match "$pattern" "$work/err"
}
