-- The `pdf` library. Plugins reach tsbench's PDF through whatsits alone.
local internal, pdf = ...

local BLACK = { ["0 g"] = true, ["0 g 0 G"] = true, ["0 G 0 g"] = true }

local stacks = 0
function pdf.newcolorstack(first)
  if type(first) ~= "string" then internal.fail("pdf.newcolorstack needs a string") end
  if not BLACK[first] then internal.limit("a colour stack that does not start with '0 g 0 G'") end
  stacks = stacks + 1
  return stacks
end

-- As they cannot be set, there are none.
function pdf.getpageresources() return nil end
