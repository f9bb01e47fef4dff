include "format";

# The results of `peers`: English, twice with an arena, and Japanese spacing in Lua.
. as [$english, $tex_arena, $luatex_arena, $lua]
| def line($result; $ours; $peer; $what; $time):
    $result.comparisons | map(select((.peer | startswith($peer)) and (.tsbench | contains($ours))))
    | (.[0][$time] // error("no figure for \($what)"))
    | [$what, $peer, ratio] | row;
  "| tsbench | Against | Faster by | 95% interval |",
  "|---|---|--:|--:|",
  line($english; " tex fused"; "pdfTeX"; "`tex`, fused, English"; "typesetting"),
  line($tex_arena; " tex fused"; "pdfTeX"; "The same with `--alloc arena`"; "typesetting"),
  line($english; "luatex separate"; "LuaTeX"; "`luatex`, separate, English"; "typesetting"),
  line($luatex_arena; "luatex separate"; "LuaTeX"; "The same with `--alloc arena`"; "typesetting"),
  line($lua; "spacing"; "LuaTeX"; "`luatex`, Japanese spacing in Lua"; "typesetting"),
  line($english; "runs fused"; "pdfTeX"; "Start-up: one paragraph, whole process"; "startup")
