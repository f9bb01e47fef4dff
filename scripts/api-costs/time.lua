-- A plugin for either engine. It times the calls of the file $COSTS_CALLS, and appends a row for
-- each to $COSTS_OUT: nanoseconds, bytes of garbage, and the call.
--
-- That file returns { setup = SOURCE, calls = SOURCE }. Each line of `calls` is an expression or
-- statements, which are repeated in a loop and must leave things as they found them. The time
-- includes the loop's own step. `setup` runs before each line's loop, in pre_linebreak_filter. It
-- sees a copy of the paragraph as `head`, and the calls see its locals.
local SHORTEST_SECONDS, ROUNDS, GARBAGE_CALLS = 0.002, 5, 16

local library = dofile(os.getenv("COSTS_CALLS"))

local function compile(call)
  local function with_body(body)
    return load(("local head = ...\n%s\nreturn function(count) for _ = 1, count do %s end end")
      :format(library.setup or "", body), "=" .. call)
  end
  return with_body("local _ = " .. call) or assert(with_body(call))
end

local function seconds_of(loop, count)
  local start = os.clock()
  loop(count)
  return os.clock() - start
end

local function nanoseconds_of(loop)
  local count, fastest = 1, math.huge
  while seconds_of(loop, count) < SHORTEST_SECONDS do count = 2 * count end
  for _ = 1, ROUNDS do fastest = math.min(fastest, seconds_of(loop, count)) end
  return fastest / count * 1e9
end

local function garbage_of(loop)
  collectgarbage("stop")
  local before = collectgarbage("count")
  loop(GARBAGE_CALLS)
  local kilobytes = collectgarbage("count") - before
  collectgarbage("restart")
  return kilobytes * 1024 / GARBAGE_CALLS
end

local has_started = false
luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  if has_started then return true end
  has_started = true
  local out = assert(io.open(os.getenv("COSTS_OUT"), "a"))
  for call in library.calls:gmatch("%S[^\n]*") do
    if call:find(os.getenv("ONLY") or "") then
      local loop = compile(call)(node.copy_list(head))
      loop(1) -- a first call may load something
      out:write(("%f\t%f\t%s\n"):format(nanoseconds_of(loop), garbage_of(loop), call))
    end
  end
  out:close()
  return true
end, "api-costs")
