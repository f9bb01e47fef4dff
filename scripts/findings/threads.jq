include "format";

# Measurements of one configuration with --threads 1,2.
def amdahl($cores): 1 / (. + (1 - .) / $cores) | fixed(1) + "×";
def line:
  (if .texts[0].name == "ja.txt" then "Japanese" else "English" end) as $language
  | .runs as [$one, $two]
  | ["`\($two.config.layout)`, \($two.config.passes)\(if $two.config.backend == "pdf" then ", with PDF" else "" end)",
     $language, ($one.ns / 1e6 | fixed(1)),
     ($two.versus_baseline | {ratio: (1 / .ratio), low: (1 / .high), high: (1 / .low)} | ratio),
     (100 * $two.serial_share | fixed(1)) + "%", ($two.serial_share | amdahl(8), amdahl(64))]
  | row;
"| Layout | Text | One thread, ms | Gain with two | 95% interval | Serial share | 8 cores, computed | 64 cores, computed |",
"|---|---|--:|--:|--:|--:|--:|--:|",
(.[] | line)
