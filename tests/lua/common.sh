# shellcheck shell=bash disable=SC2154
# Sourced after harness.sh by the tests of the Lua API.
sample=tests/plugins/sample.txt

need_luatex() { need_tex_files ltluatex.lua luaotfload.sty; }

# Writes $work/text: some kilobytes of a real book where there is one, else of the bundled text.
take_text() {
  local source
  source=$(dirname "$TSBENCH")/share/tsbench/corpora/english.txt
  if have_books; then source=$books/clean/en-eliot-middlemarch.txt; fi
  { cat "$sample" && head -c "$1" "$source" | sed '$d'; } | grep . >"$work/text"
}

# expect_same_nodes HSIZE DRIVER...: each driver gives LuaTeX's pages. They must differ
# from those of no plugin, unless the driver's name is in $only_looks.
expect_same_nodes() {
  local hsize=$1 name dump=tests/reference/dump-nodes.lua
  shift
  NODES_OUT=$work/bare expect_status 0 "$TSBENCH" typeset --hsize "$hsize" --plugin "$dump" \
    --dump digest "$work/text"
  for name in "$@"; do
    NODES_OUT=$work/$name.luatex HSIZE=$hsize \
      expect_status 0 tests/reference/luatex-lines "$work/text" "tests/plugins/$name.lua" "$dump"
    NODES_OUT=$work/$name.tsbench expect_status 0 "$TSBENCH" typeset --hsize "$hsize" \
      --plugin "tests/plugins/$name.lua" --plugin "$dump" --dump digest "$work/text"
    expect_same "$work/$name.luatex" "$work/$name.tsbench"
    if [[ " ${only_looks-} " != *" $name "* ]] && cmp -s "$work/bare" "$work/$name.tsbench"; then
      fail "$name changed nothing"
    fi
  done
}

# run_lua STATUS CODE [OPTION...]: typesets the sample with CODE as a plugin.
run_lua() {
  printf '%s\n' "$2" >"$work/plugin.lua"
  expect_status "$1" "$TSBENCH" typeset --plugin "$work/plugin.lua" --dump digest "${@:3}" "$sample"
}

# expect_lua_error REGEX CODE [OPTION...]
expect_lua_error() {
  run_lua 2 "${@:2}"
  expect_match "$1" "$work/err"
}
