#!/bin/bash
# Published plugins that the API was not built around give LuaTeX's nodes too.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex
need_modelled_luatex
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex

only_looks=uninormalize
take_text 30000
echo 'Die Auflage schafft (es).' >>"$work/text"
expect_same_nodes 150pt ligtype lua-check-hyphen spelling uninormalize polyglossia-korean luaotfload

# These hang on what the dump above leaves out: subtypes, ids and attributes.
echo 'Spaces;; of;;; its own.' >>"$work/text"
for plugin in tests/plugins/{babel-bidi,minim,spelling}.lua tests/lua/{paragraphs,spacekern}.lua; do
  expect_status 0 "$TSBENCH" verify --hsize 150pt --paragraphs lines --plugin "$plugin" "$work/text"
done
