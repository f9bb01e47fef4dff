-- Run from this folder: LUA_CPATH='../../build/?.so;;' busted --lua=lua5.4 ties_spec.lua
local tsbench = require("tsbench")

local TEXT = "Once I saw a fox, a hare and a crow in a field, and I told a friend what a day I had."

local function lines_ending_in_one_letter(options)
  local count = 0
  for points = 80, 140, 10 do
    options.hsize = points .. "pt"
    for _, line in ipairs(tsbench.typeset(TEXT, options).lines) do
      if line.text:find(" %a$") then count = count + 1 end
    end
  end
  return count
end

local function ties_in(text)
  local count = 0
  local nodes = tsbench.typeset(text, { plugin = "ties.lua" }).lines[1].nodes
  for index, n in ipairs(nodes) do
    if n.id == "penalty" and nodes[index + 1].width > 0 then count = count + 1 end
  end
  return count
end

describe("ties", function()
  it("leaves no one-letter word at the end of a line", function()
    assert.is_true(lines_ending_in_one_letter({}) > 0)
    assert.equal(0, lines_ending_in_one_letter({ plugin = "ties.lua" }))
  end)

  it("ties letters, but not digits, marks or ligatures", function()
    assert.equal(2, ties_in("a cat I know"))
    assert.equal(0, ties_in("page 1 of x, fi or & so"))
  end)

  it("makes no mistake with nodes", function()
    assert.same({}, (tsbench.check("ties.lua")))
  end)
end)
