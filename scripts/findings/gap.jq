include "format";
include "effects";

# The results of `spread explain` and `calibrate`. The model's steps and its errors sum to the measured gap.
. as [$spread, $calibrated]
| $spread.builds[0].result as $explained
| $calibrated.totals as [$pdftex, $luatex]
| $explained.runs[0].glyphs as $glyphs
| ($luatex.measured.ns - $pdftex.measured.ns) as $gap
| def missed: .measured.ns - .predicted.ns;
  def line($what; $ns; $interval; $builds):
    [$what, ($ns | fixed(1)), $interval, ($ns / $gap | percent), $builds] | row;
  def line($what; $ns): line($what; $ns; ""; "");
  def interval($unit): "\(.ns_low / $unit | fixed(1)) to \(.ns_high / $unit | fixed(1))";
  def total: ["**\(.name), measured**", (.measured.ns | fixed(1)), (.measured | interval(1)), "", ""] | row;
  "| | ns for each glyph | 95% interval | Share of the gap | In every build |", "|---|--:|--:|--:|---|",
  ($pdftex | total),
  ($explained.steps[] | .factor as $name
   | line("Modelled: \($name)"; .ns / $glyphs; interval($glyphs); $spread | survival_of("with \($name)"))),
  ($calibrated.by_phase[] | line("Beyond the model: \(.name)"; missed)),
  line("Beyond the model in pdfTeX"; -($pdftex | missed)),
  line("Drift between the two commands";
       $luatex.predicted.ns - $pdftex.predicted.ns - ([$explained.steps[].ns] | add) / $glyphs),
  ($luatex | total)
