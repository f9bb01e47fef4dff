-- A table that computes each entry when it is first read.
return function(compute)
  return setmetatable({}, { __index = function(entries, key)
    local value = compute(key)
    entries[key] = value
    return value
  end })
end
