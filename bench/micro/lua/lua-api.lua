-- Each style takes a direct list and returns the sum of its glyphs' characters.
local lists, setting = ...
local direct, bulk, GLYPH = node.direct, require("tsbench-bulk"), node.id("glyph")
local getid, getchar, tonode = direct.getid, direct.getchar, direct.tonode

local names = { [bulk.read] = "bulk.read" }
for prefix, library in pairs { ["node."] = node, ["direct."] = direct } do
  for name, value in pairs(library) do names[value] = prefix .. name end
end

local function wrapped(name, layers)
  local outermost = direct[name]
  for layer = 1, layers do
    local inner = outermost
    outermost = function(n) return inner(n) end
    names[outermost] = ("wrapper%d.%s"):format(layer, name)
  end
  return outermost
end

local function getnext_loop(layers)
  local id_of, char_of = wrapped("getid", layers), wrapped("getchar", layers)
  local next_of = wrapped("getnext", layers)
  return function(n)
    local sum = 0
    while n do
      if id_of(n) == GLYPH then sum = sum + char_of(n) end
      n = next_of(n)
    end
    return sum
  end
end

local function direct_traverse(head)
  local sum = 0
  for n in direct.traverse(head) do
    if getid(n) == GLYPH then sum = sum + getchar(n) end
  end
  return sum
end

local function direct_traverse_id(head)
  local sum = 0
  for n in direct.traverse_id(GLYPH, head) do sum = sum + getchar(n) end
  return sum
end

local function userdata_loop(head)
  local sum, n = 0, tonode(head)
  while n do
    if n.id == GLYPH then sum = sum + n.char end
    n = n.next
  end
  return sum
end

local function userdata_traverse(head)
  local sum = 0
  for n in node.traverse(tonode(head)) do
    if n.id == GLYPH then sum = sum + n.char end
  end
  return sum
end

local function userdata_traverse_id(head)
  local sum = 0
  for n in node.traverse_id(GLYPH, tonode(head)) do sum = sum + n.char end
  return sum
end

local characters = {}
local function in_bulk(head)
  local values, count = bulk.read(head, "char", characters)
  local sum = 0
  for index = 1, count do sum = sum + (values[index] or 0) end
  return sum
end

-- Every call that `style` makes, heard by a hook in a run of its own.
local function count_calls(style)
  local counts, nodes = {}, 0
  local function hear()
    local callee = debug.getinfo(2, "fn")
    if callee.func == style or callee.func == debug.sethook then return end
    local name = names[callee.func] or (callee.namewhat == "metamethod" and "__" or "") .. callee.name
    counts[name] = (counts[name] or 0) + 1
  end
  for _, head in ipairs(lists) do
    nodes = nodes + direct.length(head)
    debug.sethook(hear, "c")
    style(head)
    debug.sethook()
  end
  local total, calls = 0, {}
  for name, count in pairs(counts) do
    total = total + count
    calls[#calls + 1] = { name, count / nodes }
  end
  table.sort(calls, function(a, b) return a[1] < b[1] end)
  return { calls = total / nodes }, calls
end

local function variant(label, style)
  local function run(laps)
    local sum = 0
    for _ = 1, laps do
      for index = 1, #lists do sum = sum + style(lists[index]) end
    end
    return sum
  end
  return { label = label, run = run, report = function() return count_calls(style) end }
end

if setting.mode == "wrappers" then
  return {
    variant("no wrapper", getnext_loop(0)),
    variant("1 layer", getnext_loop(1)),
    variant("2 layers", getnext_loop(2)),
    variant("3 layers", getnext_loop(3)),
  }
end
return {
  variant("direct, getnext", getnext_loop(0)),
  variant("direct, traverse", direct_traverse),
  variant("direct, traverse_id", direct_traverse_id),
  variant("userdata, .next", userdata_loop),
  variant("userdata, traverse", userdata_traverse),
  variant("userdata, traverse_id", userdata_traverse_id),
  variant("bulk", in_bulk),
}
