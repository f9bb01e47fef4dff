#!/bin/bash
# ConTeXt's font loader and lua-ul give LuaTeX's nodes, and a font from Lua reaches the PDF.
# shellcheck source=tests/harness.sh
source tests/harness.sh
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex
kpsewhich luatex-fonts.lua >/dev/null || exit 77

take_text 200000
expect_same_nodes 400pt fontloader lua-ul
cached=$(find "$XDG_CACHE_HOME/tsbench" -name 'lmroman10-regular.*')
[ -n "$cached" ] || fail "the loader's cache is not in the user's cache folder"

command -v pdftotext >/dev/null || exit 0
expect_status 0 "$TSBENCH" typeset --plugin tests/plugins/fontloader.lua -o "$work/out.pdf" "$sample"
pdftotext "$work/out.pdf" "$work/extracted"
expect_match 'difficult office paperwork .* weighed' "$work/extracted"
expect_match '25 kg' "$work/extracted"
