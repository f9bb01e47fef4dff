include "format";
include "effects";

# The results of `spread explain` and `calibrate`: what each change would save, the greatest first.
. as [$spread, $calibrated]
| $spread.builds[0].result as $explained
| $explained.runs[0].glyphs as $glyphs
| $calibrated.totals[-1].measured.ns as $luatex
| def saved($unit): "\(-.ns / $unit | fixed(1)) (\(-.ns_high / $unit | fixed(1)) to \(-.ns_low / $unit | fixed(1)))";
  def modelled($name; $effect):
    {$name, ns: (.ns / $glyphs), predicted: saved($glyphs), measured: "",
     builds: ($spread | survival_of($effect) | if . == "not shown" then . else "holds" end)};
  "| Change | Predicted saving, ns for each glyph | Of LuaTeX's time | In every build | Measured in LuaTeX |",
  "|---|--:|--:|---|--:|",
  ([($explained.faster.steps[] | modelled(.factor; .factor)),
    ($explained.steps[] | select(.knob == "hyphenate") | .factor as $factor
     | {ns: -.removed_ns, ns_low: -.removed_ns_high, ns_high: -.removed_ns_low}
     | modelled("alone: hyphenating only where needed"; "without \($factor)")),
    ($calibrated.factors[] | select(.name | test(" off$|sorted|trusted"))
     | {name: "alone: \(.name)", ns: .predicted.ns, predicted: (.predicted | saved(1)), builds: "",
        measured: (.measured | saved(1))})]
   | sort_by(.ns)[] | [.name, .predicted, (-.ns / $luatex | percent), .builds, .measured] | row)
