-- A lap is one paragraph, for whose nodes a filter makes a table each. A font of `size` glyphs
-- stays alive meanwhile, in the shape that a font loader gives it.
local lists, setting = ...
local getnext, getid, getchar = node.direct.getnext, node.direct.getid, node.direct.getchar

local characters = {}
for code = 1, setting.size do
  characters[code] = {
    index = code, name = "glyph" .. code, width = 655360, height = 576716, depth = 78643,
    boundingbox = { 0, -120, 1000, 880 }, kerns = { [code + 1] = -6553, [code + 2] = 3276 },
  }
end

local function filter(n)
  local records, sum = {}, 0
  while n do
    records[#records + 1] = { id = getid(n), char = getchar(n) or 0 }
    n = getnext(n)
  end
  for index = 1, #records do sum = sum + records[index].char end
  return sum
end

local is_forced = setting.mode == "forced"

local function run(laps)
  local sum = 0
  for _ = 1, laps do
    sum = sum + filter(lists[1])
    if is_forced then collectgarbage() end
  end
  return sum
end

local function report()
  collectgarbage()
  return { live_heap_bytes = collectgarbage("count") * 1024 }
end

return { {
  label = setting.mode,
  run = run,
  laps = is_forced and 10 or nil, -- each is a whole cycle
  reset = setting.mode == "off" and collectgarbage or nil,
  report = report,
  font = characters,
} }
