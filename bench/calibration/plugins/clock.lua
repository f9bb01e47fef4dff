-- For LuaTeX alone, as its last plugin: leaves in clock.txt the processor's seconds from here to
-- the end of the run, and the number of pages.
local pages, start = 0, nil

luatexbase.add_to_callback("pre_output_filter", function()
  pages = pages + 1
  return true
end, "tsbench.clock")

luatexbase.add_to_callback("wrapup_run", function()
  local seconds = os.clock() - start
  local file = assert(io.open(os.getenv("TEXMFOUTPUT") .. "/clock.txt", "w"))
  file:write(("%.6f %d"):format(seconds, pages))
  file:close()
end, "tsbench.clock")

collectgarbage() -- what the job's start has left is no part of the text's cost
start = os.clock()
