-- For LuaTeX alone, with shell escape: has the probe sort the free lists once each page is freed.
local folder = debug.getinfo(1, "S").source:match("^@(.*/)")
local probe = folder .. "../../../lib/tsbench/probe.so"
local sort = assert(package.loadlib(probe, "probe_sort_free_lists"))

luatexbase.add_to_callback("buildpage_filter", function(reason)
  if reason == "after_output" then sort() end
end, "tsbench.sorted-free-lists")
