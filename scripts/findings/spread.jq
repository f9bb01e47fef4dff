include "format";
include "effects";

# Results of `spread`: each effect in each build.
"| Effect | \(.[0].builds | map(.name) | join(" | ")) | In every build |",
"|---|\(.[0].builds | map("--:|") | add)---|",
(.[] | effects_by_build[]
 | [(.[0].name | gsub("(?<c>[\\\\|])"; "\\\(.c)")), (.[].ratio | fixed(2) + "×"), survival] | row)
