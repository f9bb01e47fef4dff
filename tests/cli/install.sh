#!/bin/bash
# An installed tree works on its own, wherever it is moved, with its manual and its completion.
source tests/harness.sh
need_tools luatex valgrind
cmake --install "$(dirname "$TSBENCH")" --prefix "$work/first" >/dev/null
prefix="$work/moved here"
mv "$work/first" "$prefix"
cd /

expect_status 0 "$prefix/bin/tsbench" --rounds 1 --cache off --pages mixed.txt
expect_match 'callbacks=spacing' "$work/out"
if [[ $(ldd "$TSBENCH") != *libasan* ]]; then # Valgrind cannot run such a program
  expect_status 0 "$prefix/bin/tsbench" --rounds 1 --layout tex --cache simulated --cache-pages 1 mixed.txt
  expect_match 'L1 misses' "$work/out"
fi
printf '%s\n' 'Text.\bye' >"$work/plain.tex"
expect_status 0 "$prefix/bin/tsbench" profile "$work/plain.tex" --html "$work/plain.html"
expect_match '^plain.tex: .* for 1 page' "$work/out"
# The bundled files are the installed ones.
rm "$prefix/share/tsbench/corpora/mixed.txt"
expect_status 2 "$prefix/bin/tsbench" typeset mixed.txt

# The manual names every option that --help does.
zcat "$prefix/share/man/man1/tsbench.1.gz" | sed 's/\\&//g; s/\\-/-/g' >"$work/manual"
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/tsbench"
for command in $(_tsbench_commands); do
  expect_match "^.SS tsbench $command " "$work/manual"
  for option in $("$TSBENCH" "$command" --help | grep -oE '^  --[a-z-]+'); do
    expect_match "^.fB$option\\b" "$work/manual"
  done
done

# expect_completion OFFERED WORD...
expect_completion() {
  COMP_WORDS=(tsbench "${@:2}")
  COMP_CWORD=$(($# - 1))
  _tsbench || true
  [ "${COMPREPLY[*]}" = "$1" ] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
expect_completion peers pee
expect_completion japanese.txt typeset jap
expect_completion --peers peers --pee
expect_completion '' typeset --pee
expect_completion 'tex,luatex tex,luametatex' --layout tex,lua
expect_completion fused --passes = f
expect_completion '' --json jap
