-- A lap hands the list on once.
local lists, setting = ...
local direct = node.direct
local getnext, getchar = direct.getnext, direct.getchar
local copy_list, flush_list = direct.copy_list, direct.flush_list

local receivers = {}

function receivers.first(n) return getchar(n) or 0 end

function receivers.all(n)
  local sum = 0
  while n do
    sum = sum + (getchar(n) or 0)
    n = getnext(n)
  end
  return sum
end

local head, receive = lists[1], receivers[setting.mode]

local function by_reference(laps)
  local sum = 0
  for _ = 1, laps do sum = sum + receive(head) end
  return sum
end

local function by_copy(laps)
  local sum = 0
  for _ = 1, laps do
    local copy = copy_list(head)
    sum = sum + receive(copy)
    flush_list(copy)
  end
  return sum
end

return {
  -- A few laps that read one node would be over before the clock could tell.
  { label = "by reference", run = by_reference, laps = setting.mode == "first" and 10000 or nil },
  { label = "by defensive copy", run = by_copy },
}
