# shellcheck shell=bash
# The bundled callbacks set the built-in pages, in every API style and on every kind of list.
source tests/harness.sh

digest() { "$TSBENCH" typeset --dump digest "$@" 2>"$work/err" || fail "$*: $(cat "$work/err")"; }

data=$(dirname "$TSBENCH")/share/tsbench
cat lua/check/awkward.txt <(head -12 "$data/corpora/mixed.txt") <(head -6 "$data/corpora/japanese.txt") \
  >"$work/text.txt"
expected=$(digest "$work/text.txt" --hsize 120pt)
for storage in luatex:double luatex:single tex:single tex:double luametatex:double luametatex:single; do
  for callbacks in empty:direct {spacing,all}:{direct,userdata,bulk}; do
    [ "$(digest "$work/text.txt" --hsize 120pt --layout "${storage%:*}" --links "${storage#*:}" \
      --callbacks "${callbacks%:*}" --lua-api "${callbacks#*:}")" = "$expected" ] ||
      fail "another digest with $callbacks on $storage"
  done
done
for options in "--passes fused --callbacks empty" "--passes fused --callbacks spacing" \
  "--attributes 3 --attribute-changes 2 --callbacks all" "--plugin lua/callbacks/spacing.lua" \
  "--plugin lua/callbacks/all.lua"; do
  # shellcheck disable=SC2086
  [ "$(digest "$work/text.txt" --hsize 120pt $options)" = "$expected" ] || fail "another digest with $options"
done

# Seeded random text from the characters that the rules treat apart.
for seed in 1 2 3; do
  lua5.4 - "$seed" >"$work/random.txt" <<'LUA'
math.randomseed(tonumber(arg[1]))
local pieces = {}
for piece in ([[f f f i l of fi dif ficult A V To ward tion - - -- . , ( ) ! / 1 “ ” — … 「 」 。 、 ・ っ 漢 か]])
  :gmatch("%S+") do
  pieces[#pieces + 1] = piece
end
table.move({ " ", " ", " ", "\u{AD}", "\u{A0}" }, 1, 5, #pieces + 1, pieces)
for _ = 1, 150 do
  io.write("a")
  for _ = 1, math.random(80) do io.write(pieces[math.random(#pieces)]) end
  io.write("\n\n")
end
LUA
  expected=$(digest "$work/random.txt" --hsize "$((seed * 40))pt")
  for api in direct userdata bulk; do
    [ "$(digest "$work/random.txt" --hsize "$((seed * 40))pt" --callbacks all --lua-api $api)" = "$expected" ] ||
      fail "another digest with $api on seed $seed"
  done
done

# Boxes go through hpack_filter, and may start with a character.
printf '%s\n' '\hbox{「箱」の中のtext。}\hbox{office}本文と\hbox{、箱}。\par\bye' >"$work/boxes.tex"
for api in direct userdata bulk; do
  [ "$(digest "$work/boxes.tex" --callbacks all --lua-api $api)" = "$(digest "$work/boxes.tex")" ] ||
    fail "another digest for boxes with $api"
done

# In the real LuaTeX, with a font of full-width marks, the plugin gives the same lines.

need_tools luatex
head -40 "$data/corpora/japanese.txt" | grep -v '[ -~]' | sed 's/^/　/' >"$work/japanese.txt"
"$TSBENCH" typeset "$work/japanese.txt" --hsize 200pt --dump lines >"$work/ours"
HSIZE=200pt FONT=ipaexm.ttf XDG_CACHE_HOME='' tests/reference/luatex-lines "$work/japanese.txt" lua/callbacks/spacing.lua >"$work/theirs"
[ "$(wc -l <"$work/ours")" -gt 20 ] || fail "too few lines to compare"
expect_same "$work/ours" "$work/theirs"
