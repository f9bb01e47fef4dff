-- Writes as C strings every word that the given pages set as code. A result's keys are among them.
local output = assert(io.open(table.remove(arg, 1), "w"))
local seen, keys = {}, {}
for _, path in ipairs(arg) do
  for key in assert(io.open(path)):read("a"):gmatch("[`\"]([%l%d_]+)[`\"]") do
    if not seen[key] then keys[#keys + 1] = key end
    seen[key] = true
  end
end
table.sort(keys)
assert(output:write('"', table.concat(keys, '",\n"'), '",\n'))
assert(output:close())
