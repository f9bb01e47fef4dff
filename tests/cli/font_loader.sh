#!/bin/bash
# ConTeXt's font loader and lua-ul give LuaTeX's nodes, and a font from Lua reaches the PDF.
# shellcheck source=tests/harness.sh
source tests/harness.sh
need_tools luatex
need_modelled_luatex
# shellcheck source=tests/lua/common.sh
source tests/lua/common.sh
need_luatex
need_tex_files luatex-fonts.lua

take_text 200000
expect_same_nodes 400pt fontloader lua-ul
cached=$(find "$XDG_CACHE_HOME/tsbench" -name 'lmroman10-regular.*')
[ -n "$cached" ] || fail "the loader's cache is not in the user's cache folder"

expect_status 0 "$TSBENCH" profile tests/plugins/fontloader.lua "$work/text"
costly=$(sed -n '/^Functions/,/^$/p' "$work/out" | grep -c '^luatex-fonts-merged.lua:')
[ "$costly" = 10 ] || fail "the profile names $costly of the loader's functions"

need_tools gnuplot
expect_status 0 "$TSBENCH" --shaper builtin,harfbuzz,plugin --plugin tests/plugins/fontloader.lua \
  --rounds 2 --cache off --chart "$work/shaping.svg" "$sample"
for shaper in builtin harfbuzz plugin; do expect_match "shaper=$shaper" "$work/shaping.svg"; done

need_tools pdftotext
expect_status 0 "$TSBENCH" typeset --plugin tests/plugins/fontloader.lua -o "$work/out.pdf" "$sample"
pdftotext "$work/out.pdf" "$work/extracted"
expect_match 'difficult office paperwork .* weighed' "$work/extracted"
expect_match '25 kg' "$work/extracted"
