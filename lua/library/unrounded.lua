-- Font loaders leave lengths unrounded, and plugins compute with those. This needs nothing of
-- tsbench, as the job for the installed LuaTeX uses it too.

-- Completes a font's table and unrounds its parameters. Returns what unrounds any other length.
return function(data)
  local factor = data.size / math.max(data.units_per_em, 1)
  local function exact(length)
    local unrounded = factor > 0 and math.floor(length / factor + 0.5) * factor or length
    return math.floor(unrounded + 0.5) == length and unrounded or length
  end
  data.designsize, data.type, data.encodingbytes = data.size, "real", 2
  local parameters = data.parameters
  for name, length in pairs(parameters) do parameters[name] = exact(length) end
  for name, share in pairs({ space_stretch = 2, space_shrink = 3, extra_space = 3 }) do
    local part = parameters.space / share
    if math.abs(part - parameters[name]) <= 0.5 then parameters[name] = part end
  end
  parameters.size, parameters.units, parameters.factor = data.size, data.units_per_em, factor
  return exact
end
