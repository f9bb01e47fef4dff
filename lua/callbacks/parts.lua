-- Loads each file of this folder once. `require` would not find them under LuaTeX, and could not
-- hand them the API style. A part's arguments are this loader, the style and the folder.
local STYLES = { direct = true, userdata = true, bulk = true }

return function(folder, style)
  style = style or "direct"
  assert(STYLES[style], "the API style must be direct, userdata or bulk")
  local loaded = {}
  local function part(name)
    loaded[name] = loaded[name] or assert(loadfile(folder .. name .. ".lua"))(part, style, folder)
    return loaded[name]
  end
  return part
end
