-- Fonts by id, and what they say of two characters.
local part = ...
local memo = part("memo")

local NONE = {}
local fonts = memo(function(id) return font.getfont(id) or font.getcopy(id) or NONE end)

local function character_of(id, character)
  return (fonts[id].characters or NONE)[character]
end

-- Indexed by font, then left character, then right character; false where the font says nothing.
local function pair_table(field)
  return memo(function(id)
    return memo(function(left)
      local entries = (character_of(id, left) or NONE)[field] or NONE
      return memo(function(right) return entries[right] or false end)
    end)
  end)
end

return {
  by_id = fonts,
  character = character_of,
  ligatures = pair_table("ligatures"),
  kerns = pair_table("kerns"),
}
