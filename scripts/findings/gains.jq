include "format";

# The results of `explain` and `calibrate`: what each change would save, the greatest first.
. as [$explained, $calibrated]
| $explained.runs[0].glyphs as $glyphs
| $calibrated.totals[-1].measured.ns as $luatex
| def saved($unit): "\(-.ns / $unit | fixed(1)) (\(-.ns_high / $unit | fixed(1)) to \(-.ns_low / $unit | fixed(1)))";
  "| Change | Predicted saving, ns for each glyph | Of LuaTeX's time | Measured in LuaTeX |", "|---|--:|--:|--:|",
  ([($explained.faster.steps[] | {name: .factor, ns: (.ns / $glyphs), predicted: saved($glyphs), measured: ""}),
    ($calibrated.factors[] | select(.name | test(" off$|sorted"))
     | {name: "alone: \(.name)", ns: .predicted.ns, predicted: (.predicted | saved(1)), measured: (.measured | saved(1))})]
   | sort_by(.ns)[] | [.name, .predicted, (-.ns / $luatex | percent), .measured] | row)
