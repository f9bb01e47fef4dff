include "format";

# The results of the comparison of API styles, and of `micro` with bytecode and gc.
. as [$styles, $micro]
| first($styles.runs[] | select(.config.callbacks == "spacing" and .config.lua_api == "direct")) as $run
| ($run.glyphs / $run.page_count) as $glyphs
| def cost($title; $variant): first($micro.experiments[] | select(.title | contains($title))
    | .variants[] | select(.label | contains($variant))).ns;
  def line($what; $ns): [$what, ($ns / 1000 | fixed(2)), (1e9 / $ns / $glyphs | fixed(if . < 10 then 1 else 0 end))] | row;
  "| To take a second a page, a plugin could | µs each | Times for each character |", "|---|--:|--:|",
  line("Make an API call, with the Lua around it"; $run.phases.lua / $run.counters.lua_calls),
  line("Compile an eleven-line chunk"; cost("compiled beforehand"; "source at each use")),
  line("Collect all garbage beside a Japanese font"; cost("Japanese font"; "forced"))
