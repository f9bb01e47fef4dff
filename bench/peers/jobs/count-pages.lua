-- A plugin that leaves the number of pages in pages.txt, beside itself.
local folder = debug.getinfo(1, "S").source:match("^@(.*/)")
local pages = 0

luatexbase.add_to_callback("pre_output_filter", function()
  pages = pages + 1
  return true
end, "tsbench.count-pages")

luatexbase.add_to_callback("wrapup_run", function()
  local file = assert(io.open(folder .. "pages.txt", "w"))
  file:write(pages)
  file:close()
end, "tsbench.count-pages")
