#!/bin/bash
# The launcher, around a project of one file and a package manager that only takes notes.
source tests/harness.sh
project="$work/a project"
mkdir -p "$project"/{cmake,scripts,base,nodes,engine,lua,probe,simulator,bench,corpora,packaging} "$work/bin"
cp tsbench "$project"
cp scripts/setup.sh "$project/scripts"
printf '%s\n' 'build tsbench-present true' 'build tsbench-absent false' 'tests tsbench-later false' \
  >"$project/scripts/packages.txt"
cat >"$project/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.18)
project(example C)
add_executable(tsbench bench/main.c)
add_custom_target(product DEPENDS tsbench)
END
printf '#!/bin/bash\ncat >/dev/null; echo noise; echo "$*" >>%q\n' "$work/apt.log" >"$work/bin/apt-get"
printf '#!/bin/bash\nshift; "$@"\n' >"$work/bin/sudo"
chmod +x "$work"/bin/*
PATH=$work/bin:$PATH

write_program() {
  cat >"$project/bench/main.c" <<END
#include <stdio.h>
int main(int n, char **words) { printf("$1 %s %c\n", words[n - 1], getchar()); return 1; }
END
}

# Two at once, through a link, from another folder: one build, and nothing but the program's output.
write_program first
ln -s "$project/tsbench" "$work/link"
cd /
for run in 1 2; do "$work/link" 'a b' <<<x >"$work/out$run" 2>"$work/err$run" & done
wait
[ "$(cat "$work"/out[12])" = $'first a b x\nfirst a b x' ] || fail "$(cat "$work"/{out,err}[12])"
[ "$(cat "$work"/err[12] | grep -c building)" = 1 ] || fail "built twice"
expect_match 'install .*recommends tsbench-absent$' "$work/apt.log"

expect_status 1 "$work/link" again <<<x
[ ! -s "$work/err" ] || fail "an up-to-date build is not silent"

write_program second
expect_status 1 "$work/link" changed <<<x
expect_match '^second changed' "$work/out"

mv "$project" "$work/moved"
project=$work/moved
write_program third
expect_status 1 "$project/tsbench" moved <<<x
expect_match '^third moved' "$work/out"

# On a terminal it asks first, and takes no for an answer.
rm "$work/apt.log"
write_program fourth
expect_status 1 script -qec "$(printf %q "$project/tsbench") asked </dev/null" /dev/null <<<n
expect_match 'Install them.*going on without them.*fourth asked' <(tr -d '\r\n' <"$work/out")
[ ! -e "$work/apt.log" ] || fail "installed against the user's wish"

echo 'not C' >"$project/bench/main.c"
expect_status 2 "$project/tsbench" </dev/null
expect_match 'main.c.*error' "$work/err"
