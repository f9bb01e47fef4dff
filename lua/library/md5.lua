-- The `md5` library.
local internal, md5 = ...

local sum = internal.add_helpers("md5", md5).sum

for name, digits in pairs({ sumhexa = "%02x", sumHEXA = "%02X" }) do
  local format = digits:rep(16)
  md5[name] = function(text) return format:format(sum(text):byte(1, -1)) end
end
