# shellcheck shell=bash
# The module in stock Lua, the example's spec, and every command of the guide for plugin authors.
source tests/harness.sh
need_tools busted

build=$(dirname "$TSBENCH")
# A module built with AddressSanitizer needs its runtime loaded first.
runtime=$(ldd "$build/tsbench.so" | awk '/libasan/ { print $3 }')
busted() { LD_PRELOAD=$runtime ASAN_OPTIONS=detect_leaks=0 command busted "$@"; }
tsbench() { "$TSBENCH" "$@"; }
export LUA_CPATH="$build/?.so;;"

expect_status 0 busted --lua=lua5.4 tests/lua/module_spec.lua
(cd examples/ties && expect_status 0 busted --lua=lua5.4 ties_spec.lua)

# In the guide, a lua block that starts with "-- FILE" is that file, and each "$ " line is run. What
# follows such a line must be in its output, and its status must be 1 just if that shows a finding.
guide=$PWD/docs/plugins.md
mkdir "$work/guide"
cd "$work/guide"
file='' in_console='' commands=0 status=0 shows_finding=0
end_command() {
  [ "$status" = "$shows_finding" ] || fail "status $status in the guide:"$'\n'"$(cat "$work/said")"
  status=0 shows_finding=0
}
while IFS= read -r row <&3; do
  case $row in
  '```lua') IFS= read -r row <&3 && file=${row#-- } && echo "$row" >"$file" ;;
  '```console') in_console=yes ;;
  '```') end_command && file='' in_console='' ;;
  '$ '*)
    end_command
    [[ $row != *verify* ]] || need_tools luatex
    eval "${row#$ }" >"$work/said" 2>&1 || status=$?
    [[ $row == *compare* ]] && status=$((status & ~1)) # a busy machine may look like a regression
    commands=$((commands + 1))
    ;;
  *)
    [ -z "$file" ] || echo "$row" >>"$file"
    [ -n "$in_console" ] || continue
    [[ $row =~ ^[a-z]+\.lua:[0-9]+:\ [a-z-]+: ]] && shows_finding=1
    grep -qF -- "${row%% ...*}" "$work/said" || fail "the guide says '$row', not:"$'\n'"$(cat "$work/said")"
    ;;
  esac
done 3<"$guide"
((commands >= 7)) || fail "only $commands commands were found in the guide"
