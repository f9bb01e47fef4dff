def fixed($places): pow(10; $places) as $unit | (. < 0) as $is_negative
  | (fabs * $unit | round) as $scaled
  | (if $is_negative and $scaled > 0 then "−" else "" end) + "\($scaled / $unit | floor)" + if $places > 0 then "." + ("\($unit + $scaled % $unit)" | .[1:]) else "" end;
def ratio: "\(.ratio | fixed(2))× | " + if .low then "\(.low | fixed(2))–\(.high | fixed(2))" else "" end;
def percent: 100 * . | fixed(0) + "%";
def row: "| " + join(" | ") + " |";
