include "format";

# The result of `plugins`: the median of each side's runs.
def median(values): [values | numbers] | sort | .[length / 2 | floor];
"| Plugin | In the model, ms | In LuaTeX, ms | Error |", "|---|--:|--:|--:|",
(.[0].runs | group_by(.name)[] | median(.[].model_ns) as $model | median(.[].luatex_ns) as $luatex
 | [.[0].name, ($model / 1e6 | fixed(0)), ($luatex / 1e6 | fixed(0)), ($model / $luatex - 1 | percent)] | row)
