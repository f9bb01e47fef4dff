local tsbench = require("tsbench")

describe("tsbench.typeset", function()
  it("gives lines and their nodes", function()
    local lines = tsbench.typeset("The office.\n\nTwo.").lines
    assert.same({ "The office.", "Two." }, { lines[1].text, lines[2].text })
    assert.equal(1, lines[2].page)
    local ids, width = {}, 0
    for _, n in ipairs(lines[2].nodes) do
      ids[n.id] = true
      width = width + (n.width or n.kern or 0)
    end
    assert.is_true(ids.glyph and ids.kern and ids.glue)
    assert.equal(width, lines[2].width)
  end)

  it("takes the page's options", function()
    local text = ("Some words. "):rep(20)
    assert.is_true(#tsbench.typeset(text, { hsize = "100pt" }).lines > #tsbench.typeset(text).lines)
    local large = tsbench.typeset("Aa", { size = "20pt" })
    assert.is_true(large.lines[1].width > tsbench.typeset("Aa").lines[1].width)
  end)

  it("returns findings, and raises one that ends the run", function()
    local plugin = "tests/faults/stale-link.lua"
    local finding = tsbench.typeset("Some words.", { plugin = plugin }).findings[1]
    assert.same({ "stale-link", plugin, 7 }, { finding.kind, finding.file, finding.line })
    assert.error_matches(function()
      tsbench.typeset("Some words.", { plugin = "tests/faults/cycle.lua" })
    end, "cycle: this link")
  end)

  it("refuses bad input", function()
    for pattern, options in pairs {
      ["unknown option 'width'"] = { width = 1 },
      ["hsize must be"] = { hsize = "wide" },
      ["cannot read missing.lua"] = { plugin = "missing.lua" },
      ["No Such Font"] = { font = "No Such Font" },
    } do
      assert.error_matches(function() tsbench.typeset("Text.", options) end, pattern)
    end
    assert.error_matches(function() tsbench.typeset("\xFF") end, "UTF%-8")
  end)
end)

describe("tsbench.check", function()
  it("finds mistakes, and outlasts an endless loop", function()
    assert.same({}, (tsbench.check("tests/faults/clean.lua")))
    assert.equal("leak", tsbench.check("tests/faults/head-dropped.lua")[1].kind)
    local findings = tsbench.check("tests/faults/endless-loop.lua", "Text.", { timeout = 0.1 })
    assert.equal("timeout", findings[1].kind)
  end)

  it("holds a plugin to LuaTeX's Lua and nodes, and passes none that never ran", function()
    assert.equal("not-in-luatex", tsbench.check("tests/faults/lua54-only.lua")[1].kind)
    assert.equal("use-after-free", tsbench.check("tests/faults/frees-rare-nodes.lua")[1].kind)
    assert.error_matches(function() tsbench.check("/dev/null") end, "none of the plugin's filters")
  end)
end)
