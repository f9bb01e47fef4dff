-- Each style takes a direct list and returns the sum of its glyphs' characters.
local lists, setting = ...
local direct, bulk, GLYPH = node.direct, require("tsbench-bulk"), node.id("glyph")
local getid, getchar, tonode = direct.getid, direct.getchar, direct.tonode

-- With `counts`, each wrapper also counts its calls there.
local function wrapped(name, layers, counts)
  local outermost = direct[name]
  for layer = 1, layers do
    local inner = outermost
    outermost = function(n) return inner(n) end
    if counts then
      local wrapper, count = outermost, { name = ("wrapper%d.%s"):format(layer, name), calls = 0 }
      counts[#counts + 1] = count
      outermost = function(n)
        count.calls = count.calls + 1
        return wrapper(n)
      end
    end
  end
  return outermost
end

local function getnext_loop(layers, counts)
  local id_of, char_of = wrapped("getid", layers, counts), wrapped("getchar", layers, counts)
  local next_of = wrapped("getnext", layers, counts)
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

local function run(style, laps)
  local sum = 0
  for _ = 1, laps do
    for index = 1, #lists do sum = sum + style(lists[index]) end
  end
  return sum
end

local function variant(label, style, layers)
  local function count()
    local counts = {}
    run(layers and getnext_loop(layers, counts) or style, 1)
    return counts
  end
  return { label = label, run = function(laps) return run(style, laps) end, count = count }
end

if setting.mode == "lengths" then
  local by_node, at_once = variant("direct, getnext", getnext_loop(0)), variant("bulk", in_bulk)
  by_node.count, at_once.count = nil, nil
  return { by_node, at_once }
elseif setting.mode == "wrappers" then
  return {
    variant("no wrapper", getnext_loop(0)),
    variant("1 layer", getnext_loop(1), 1),
    variant("2 layers", getnext_loop(2), 2),
    variant("3 layers", getnext_loop(3), 3),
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
