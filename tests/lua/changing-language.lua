-- Writes every node that pre_linebreak_filter sees to the file named by $NODES_OUT, and changes
-- the rules of hyphenation as the paragraphs go by.
local out = assert(io.open(os.getenv("NODES_OUT"), "w"))

local FIELDS = { "char", "font", "lang", "left", "right", "kern", "penalty", "width" }
local SUBLISTS = { "components", "pre", "post", "replace" }

local function dump(head, indent)
  for n in node.traverse(head) do
    out:write(indent, node.type(n.id), " ", tostring(n.subtype))
    out:write(" ", node.has_attribute(n, 1) or "-")
    for _, field in ipairs(FIELDS) do
      if node.has_field(n, field) then out:write(" ", field, "=", tostring(n[field])) end
    end
    out:write("\n")
    for _, name in ipairs(SUBLISTS) do
      if node.has_field(n, name) then dump(n[name], indent .. name .. ".") end
    end
  end
end

local english = lang.new(0)
local changes = {
  function() tex.hyphenpenalty, tex.exhyphenpenalty = 77, 88 end,
  function() english:hyphenation("rep-res-entation") end,
  function() lang.prehyphenchar(english, utf8.codepoint("=")) end,
  function() english:clear_patterns() end,
}

luatexbase.add_to_callback("pre_linebreak_filter", function(head)
  dump(head, "")
  out:flush()
  return true
end, "dump")

luatexbase.add_to_callback("post_linebreak_filter", function()
  local change = table.remove(changes, 1)
  if change then change() end
  return true
end, "change")
