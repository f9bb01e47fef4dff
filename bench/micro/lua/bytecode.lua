-- A lap makes `size` uses of one piece of code. In the mode "cold" it starts with nothing compiled.
local _, setting = ...

-- About what a macro hands to \directlua.
local code = [[
local number = ...
local numerals = { "m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i" }
local values = { 1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1 }
local letters = 0
for index = 1, #values do
  while number >= values[index] do
    number = number - values[index]
    letters = letters + #numerals[index]
  end
end
return letters]]

-- TeX makes the text anew from its tokens at each use, so a cache must hash and compare it.
local function source() return code .. "\n" end

local function variant(label, fetch)
  local ready = setting.mode == "ready" and {}
  if ready then fetch(ready) end
  local function run(laps)
    local sum = 0
    for _ = 1, laps do
      local store = ready or {}
      for use = 1, setting.size do sum = sum + fetch(store)(1987 + use) end
    end
    return sum
  end
  return { label = label, run = run }
end

local function bytecode(store)
  store.bytecode = store.bytecode or string.dump(load(source(), "=code"), true)
  return store.bytecode
end

return {
  variant("source at each use", function() return load(source(), "=code") end),
  variant("code cache", function(store)
    local text = source()
    local compiled = store[text]
    if not compiled then
      compiled = load(text, "=code")
      store[text] = compiled
    end
    return compiled
  end),
  variant("bytecode at each use", function(store) return load(bytecode(store)) end),
  variant("bytecode loaded once", function(store)
    store.loaded = store.loaded or load(bytecode(store))
    return store.loaded
  end),
}
