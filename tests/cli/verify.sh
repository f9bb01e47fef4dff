# shellcheck shell=bash
# verify says "the same" only when it is, and shows the first difference.
source tests/harness.sh
need_tools luatex

text=lua/check/awkward.txt
expect_same_pages() {
  expect_status 0 "$TSBENCH" verify "$@"
  expect_match 'the same as in LuaTeX: [1-9][0-9]* pages?, [1-9][0-9]+ nodes' "$work/out"
}

expect_same_pages $text
expect_same_pages $text --hsize 90pt --size 11pt --font "Latin Modern Sans" --plugin examples/ties/ties.lua
expect_same_pages $text --plugin lua/callbacks/spacing.lua
expect_same_pages $text --callbacks all --lua-api bulk --hsize 150pt
printf 'UTF-8\n1c 1t 1f\n' | tr ' ' '\n' >"$work/patterns.dic"
expect_same_pages $text --patterns "$work/patterns.dic" --hsize 100pt

# Names that mean something to Lua or TeX, and a module beside the plugin.
folder="$work/it's 100% {odd}"
mkdir "$folder"
echo 'return 123' >"$folder/width.lua"
cat >"$folder/plugin.lua" <<'LUA'
tex.setattribute("global", 3, 1)
local width = require("width")
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  local kern = node.new("kern", 1)
  kern.kern = width + (os.getenv("DIFFER") and tsbench and 1 or 0)
  return (node.insert_after(head, node.has_glyph(head), kern))
end, "kern")
LUA
echo "Toward the office." >"$folder/a text.txt"
expect_same_pages "$folder/a text.txt" --plugin "$folder/plugin.lua"
DIFFER=1 expect_status 1 "$TSBENCH" verify "$folder/a text.txt" --plugin "$folder/plugin.lua"
expect_match '^LuaTeX +page 1, line 1: Toward the' "$work/out"
expect_match '^ +glyph T U\+0054' "$work/out"
expect_match '> +kern subtype=1 kern=124 attribute3=1' "$work/out"
expect_match '> +kern subtype=1 kern=123 attribute3=1' "$work/out"

# Any folder for scratch files, any name for a text, and plugins that can be read only once.
odd="$work/.a~b%c \$HOME #{\"d\"}^^41?;"
mkdir "$odd"
cp "$folder/a text.txt" "$odd.txt"
cp "$folder/"*.lua "$odd"
TMPDIR=$odd expect_same_pages "$odd.txt" --plugin "$odd/plugin.lua"
sed 's/require("width")/5/' "$folder/plugin.lua" >"$work/alone.lua"
expect_same_pages "$odd.txt" --plugin <(cat "$work/alone.lua") --plugin <(cat examples/ties/ties.lua)
expect_same_pages "$odd.txt" --plugin /dev/stdin <"$work/alone.lua"
DIFFER=1 expect_status 1 "$TSBENCH" verify "$odd.txt" --plugin <(cat "$work/alone.lua")

# Fused passes leave out the discretionaries that no line needs, and nothing else.
expect_same_pages $text --passes fused
expect_same_pages $text --passes fused --layout tex --hsize 90pt --plugin examples/ties/ties.lua
DIFFER=1 expect_status 1 "$TSBENCH" verify --passes fused "$odd.txt" --plugin "$work/alone.lua"
expect_same_pages macros.tex --passes fused

# A Japanese character and its selector or sound mark are one glyph on both sides.
printf '%s\n' 'か゚き、ト゚漢︀字 and ㇷ゚。' | cat tests/lua/selector.txt - >"$work/marks.txt"
expect_same_pages "$work/marks.txt"
expect_same_pages "$work/marks.txt" --callbacks all --plugin tests/lua/lccode.lua

# A hyphen before a Japanese character is no discretionary on either side.
echo 'これはCD-ロムとAV-線、staff--漢字とwell-known-語です。-あ' >"$work/hyphens.txt"
for api in direct userdata; do
  expect_same_pages "$work/hyphens.txt" --hsize 60pt --callbacks spacing --lua-api $api
done

# What a whatsit holds is compared by its contents.
expect_same_pages "$odd.txt" --plugin tests/lua/whatsit-values.lua
expect_same_pages "$odd.txt" --plugin tests/faults/node-in-whatsit.lua
for kind in nodes table boolean; do
  DIFFER=$kind expect_status 1 "$TSBENCH" verify "$odd.txt" --plugin tests/lua/whatsit-values.lua
done

echo 'assert(tsbench, "not in LuaTeX")' >"$work/loading.lua"
expect_refusal 'LuaTeX ended with status 1: .*loading.lua:1: not in LuaTeX' verify $text --plugin "$work/loading.lua"
echo 'luatexbase.add_to_callback("pre_linebreak_filter", function() return tsbench.version ~= nil end, "x")' \
  >"$work/running.lua"
expect_refusal 'LuaTeX ended with status 1: .*running.lua:1: attempt to index' verify $text --plugin "$work/running.lua"
PATH=/nowhere "$TSBENCH" verify $text 2>"$work/err" && fail "ran without luatex"
expect_match 'verify needs luatex' "$work/err"

# LuaTeX gets the same places to break, and the same font for each word.
printf '%b\n' 'x in\u0332teresting a \u0301b Eʋegbe' | cat tests/texts/thai.txt - >"$work/scripts.txt"
expect_status 0 "$TSBENCH" verify --shaper builtin --hsize 100pt "$work/scripts.txt"
