include "format";

# The results of `explain` and `calibrate`. The model's steps and its errors sum to the measured gap.
. as [$explained, $calibrated]
| $calibrated.totals as [$pdftex, $luatex]
| $explained.runs[0].glyphs as $glyphs
| ($luatex.measured.ns - $pdftex.measured.ns) as $gap
| def missed: .measured.ns - .predicted.ns;
  def line($what; $ns; $interval): [$what, ($ns | fixed(1)), $interval, ($ns / $gap | percent)] | row;
  def interval($unit): "\(.ns_low / $unit | fixed(1)) to \(.ns_high / $unit | fixed(1))";
  def total: ["**\(.name), measured**", (.measured.ns | fixed(1)), (.measured | interval(1)), ""] | row;
  "| | ns for each glyph | 95% interval | Share of the gap |", "|---|--:|--:|--:|",
  ($pdftex | total),
  ($explained.steps[] | line("Modelled: \(.factor)"; .ns / $glyphs; interval($glyphs))),
  ($calibrated.by_phase[] | line("Beyond the model: \(.name)"; missed; "")),
  line("Beyond the model in pdfTeX"; -($pdftex | missed); ""),
  line("Drift between the two commands";
       $luatex.predicted.ns - $pdftex.predicted.ns - ([$explained.steps[].ns] | add) / $glyphs; ""),
  ($luatex | total)
