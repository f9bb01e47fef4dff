-- Keeps each planted cost's true time, and writes them to the file that $TRUE_TIMES names.
local stopwatch, seconds, started = {}, {}, nil

function stopwatch.start() started = os.clock() end

function stopwatch.stop(name)
  seconds[name] = (seconds[name] or 0) + os.clock() - started
end

function stopwatch.save()
  local file = assert(io.open(os.getenv("TRUE_TIMES") or "true-times.txt", "w"))
  for name, time in pairs(seconds) do file:write(("%s %.0f\n"):format(name, time * 1e9)) end
  file:close()
end

return stopwatch
