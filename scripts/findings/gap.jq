include "format";

# The results of `peers` on English, and of a measurement of that text, for its glyphs.
. as [$peers, $measured]
| def rounds($name): first($peers.engines[] | select(.label == $name)).typesetting.rounds_ns
    | map(. / $measured.runs[0].glyphs);
  def minus($other): [., $other] | transpose | map(.[0] - .[1]);
  # The median, and the sign test's 95% interval for ten rounds or more.
  def line($what): sort | length as $count | (($count - 1.96 * ($count | sqrt)) / 2 | floor) as $skip
    | [$what, (.[$count / 2 | floor] | fixed(0)), "\(.[$skip] | fixed(0))–\(.[-1 - $skip] | fixed(0))"] | row;
  (rounds("LuaTeX") | minus(rounds("pdfTeX"))) as $real
| (rounds("tsbench luatex separate") | minus(rounds("tsbench tex fused"))) as $modelled
| "| | ns for each glyph | 95% interval |", "|---|--:|--:|",
  (rounds("pdfTeX") | line("pdfTeX")),
  (rounds("LuaTeX") | line("LuaTeX")),
  ($real | line("The gap")),
  ($modelled | line("Modelled: `luatex` separate less `tex` fused")),
  ($real | minus($modelled) | line("Outside the model"))
