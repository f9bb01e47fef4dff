def fixed($places): pow(10; $places) as $unit | (. * $unit | round) as $scaled
  | "\($scaled / $unit | floor)" + if $places > 0 then "." + ("\($unit + $scaled % $unit)" | .[1:]) else "" end;
def ratio: "\(.ratio | fixed(2))× | " + if .low then "\(.low | fixed(2))–\(.high | fixed(2))" else "" end;
def row: "| " + join(" | ") + " |";
