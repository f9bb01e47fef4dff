-- Filters that do nothing: the bare cost of entering Lua. No pass is replaced, so they also run
-- under fused passes.
local function keep() return true end

for name in ([[pre_linebreak_filter post_linebreak_filter hpack_filter vpack_filter
               pre_output_filter]]):gmatch("%S+") do
  luatexbase.add_to_callback(name, keep, "tsbench.empty")
end
