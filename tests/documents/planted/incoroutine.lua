local stopwatch = require("stopwatch")

local resume = coroutine.wrap(function()
  while true do
    local sum = 0
    for step = 1, 800000 do sum = sum + step % 7 end
    coroutine.yield(sum)
  end
end)

luatexbase.add_to_callback("pre_linebreak_filter", function()
  stopwatch.start()
  resume()
  stopwatch.stop("incoroutine")
  return true
end, "resuming")
