include "format";

# The results of `peers`: English, twice with an arena, Japanese, Japanese spacing in Lua, and with PDF.
. as [$english, $tex_arena, $luatex_arena, $japanese, $lua, $pdf]
| def line($result; $ours; $peer; $what; $time; $target):
    $result.comparisons | map(select((.peer | startswith($peer)) and (.tsbench | contains($ours))))
    | (.[0][$time] // error("no figure for \($what)"))
    | [$what, $peer, ratio, if $target == null then "" elif .ratio < $target then "\($target)×, missed" else "\($target)×" end] | row;
  "| tsbench | Against | Faster by | 95% interval | Target |",
  "|---|---|--:|--:|---|",
  line($english; "runs fused"; "pdfTeX"; "`runs`, fused, English"; "typesetting"; 8),
  line($japanese; "runs fused"; "upTeX"; "`runs`, fused, Japanese"; "typesetting"; 8),
  line($english; " tex fused"; "pdfTeX"; "`tex`, fused, English"; "typesetting"; 4),
  line($tex_arena; " tex fused"; "pdfTeX"; "The same with `--alloc arena`"; "typesetting"; null),
  line($english; "luatex separate"; "LuaTeX"; "`luatex`, separate, English"; "typesetting"; 4),
  line($luatex_arena; "luatex separate"; "LuaTeX"; "The same with `--alloc arena`"; "typesetting"; null),
  line($lua; "spacing"; "LuaTeX"; "`luatex`, Japanese spacing in Lua"; "typesetting"; 2),
  line($pdf; "runs fused"; "pdfTeX"; "`runs`, fused, English, with PDF"; "typesetting"; 3),
  line($english; "runs fused"; "pdfTeX"; "Start-up: one paragraph, whole process"; "startup"; 2)
