#!/bin/bash
# Twelve published plugins give the nodes that they give in LuaTeX.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex
need_modelled_luatex
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex

only_looks=nodetree
take_text 33000
expect_same_nodes 150pt cstypo lua-visual-debug selnolig luavlna showhyphenation showkerning \
  chickenize luacolor polyglossia-french lua-widow-control
take_text 9000
expect_same_nodes 45pt linebreaker nodetree
