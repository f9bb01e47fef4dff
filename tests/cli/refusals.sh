# shellcheck shell=bash
# check and the installed LuaTeX agree on what is refused: for written cases, and generated plugins.
source tests/harness.sh
source tests/faults/cases.sh
need_tex_files ltluatex.lua
need_tools python3

document=$PWD/tests/mutants/document.tex
in_luatex() {
  (cd "$work" && ulimit -c 0 -t 5 -v 400000 &&
    PLUGIN=$1 openout_any=a luatex --luadebug --interaction=batchmode --halt-on-error "$document"; exit) >/dev/null 2>&1
}
# One warning, of a bad matrix, lands in the PDF.
complains() {
  ! in_luatex "$1" || grep -aEq 'warning  \(|^Missing character' "$work"/document.{log,pdf}
}

! complains "$PWD/tests/faults/clean.lua" || fail "LuaTeX complains of a correct plugin"
split_cases tests/faults/refused.cases
for file in "$work"/cases/*.lua $(grep -lE '^-- LuaTeX 1.15: (fatal|warns|a )' "$PWD"/tests/faults/*.lua); do
  complains "$file" || fail "LuaTeX accepts"$'\n'"$(cat "$file")"
done

# Under check, Lua's own libraries have no name that LuaTeX's lack.
cat >"$work/names.lua" <<'LUA'
local file = assert(io.open(os.getenv("NAMES"), "w"))
for name in ("_G coroutine debug io lfs lpeg math os package string table utf8"):gmatch("%S+") do
  for key in pairs(_G[name]) do file:write(name, ".", key, "\n") end
end
file:close()
LUA
NAMES=$work/theirs in_luatex "$work/names.lua"
NAMES=$work/ours expect_status 0 "$TSBENCH" check --plugin "$work/names.lua" tests/faults/clean.lua
expect_match '^string.format$' "$work/ours"
! luatex_is_modelled || expect_same /dev/null <(comm -23 <(sort "$work/ours") <(sort "$work/theirs"))

tests/mutants/run 0 40 >"$work/out" || fail "$(cat "$work/out")"
expect_match 'found: [0-9]+;.* passed: [0-9]+' "$work/out"
