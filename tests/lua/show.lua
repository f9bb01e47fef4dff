-- Returns a function that writes a label and values as a row of the file named by $PROBE_OUT.
local out = assert(io.open(os.getenv("PROBE_OUT"), "w"))

local function spell(value)
  if node.is_node(value) then return "<" .. node.type(value.id) .. ">" end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = key .. "=" .. spell(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

return function(label, ...)
  local values = table.pack(...)
  while values.n > 0 and values[values.n] == nil do values.n = values.n - 1 end
  for index = 1, values.n do label = label .. " " .. spell(values[index]) end
  out:write(label, "\n")
  out:flush()
end
