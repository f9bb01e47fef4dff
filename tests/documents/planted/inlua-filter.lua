local stopwatch = require("stopwatch")

local function count_up(head)
  stopwatch.start()
  local sum = 0
  for step = 1, 1000000 do sum = sum + step % 7 end
  stopwatch.stop("inlua")
  return head
end

luatexbase.add_to_callback("pre_linebreak_filter", count_up, "counting")
