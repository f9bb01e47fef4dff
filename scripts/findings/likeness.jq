include "format";

# The results of `likeness`.
def error($model; $real): $model / $real - 1 | percent;
"| Book | Engine | Its time, ms | The model's error | Its instructions, millions | The model's error |",
"|---|---|--:|--:|--:|--:|",
(.[] | .engines[-1] as $engine
 | ["`\(.book)`", $engine.label, ($engine.typesetting.ns / 1e6 | fixed(0)),
    error(1; .comparisons[0].typesetting.ratio), (.real / 1e6 | fixed(0)), error(.model; .real)] | row)
