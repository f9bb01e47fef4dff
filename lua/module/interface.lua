-- What require("tsbench") returns; see docs/plugins.md. `run` is in module.c.
local run, data_folder, version = ...

local POINT = 65536

local function length_up_to(largest_points)
  return function(value)
    local points = type(value) == "string" and tonumber(value:match("^([%d.]+)pt$") or "")
    local scaled = points and points * POINT or math.type(value) and value
    local fits = scaled and scaled >= POINT and scaled <= largest_points * POINT
    return fits and math.floor(scaled + 0.5),
      ('a length from "1pt" to "%dpt", or that many scaled points'):format(largest_points)
  end
end

local function text(value) return type(value) == "string" and value, "a string" end

local function paths(value)
  local list = type(value) == "table" and table.move(value, 1, #value, 1, {}) or { value }
  for _, path in ipairs(list) do
    if type(path) ~= "string" then return false, "a path, or a list of paths" end
  end
  return list
end

-- Each gives the value as the C side takes it, or false and what was expected.
local OPTIONS = {
  plugin = paths,
  hsize = length_up_to(16383),
  size = length_up_to(2047),
  font = text,
  cjk_font = text,
  lang = text,
  patterns = text,
  timeout = function(value)
    return math.type(value) and value > 0 and value <= 86400 and value, "a number of seconds"
  end,
}

-- Errors are raised at the line that called the module.
local function start(source, given, options)
  if type(source) ~= "string" then error("tsbench: the text must be a string", 3) end
  for name, value in pairs(given or {}) do
    if not OPTIONS[name] then error(("tsbench: unknown option '%s'"):format(name), 3) end
    local converted, expected = OPTIONS[name](value)
    if not converted then error(("tsbench: %s must be %s"):format(name, expected), 3) end
    options[name] = converted
  end
  options.plugins = options.plugin or {}
  local all, lines, obstacle = run(source, options)
  if not all then error("tsbench: " .. lines, 3) end
  local findings, notes, details = {}, {}, {}
  for _, finding in ipairs(all) do
    local is_mistake = finding.kind ~= "note" and finding.kind ~= "unsupported"
    table.insert(is_mistake and findings or notes, finding)
    table.insert(details, finding.text)
  end
  if obstacle and not lines then
    error(("tsbench: %s\n%s"):format(obstacle, table.concat(details)), 3)
  end
  return findings, notes, lines
end

local tsbench = { version = version }

function tsbench.typeset(source, options)
  local capture = data_folder .. "/module/capture.lua"
  local findings, notes, lines = start(source, options, { capture = capture })
  if not lines then error(findings[#findings].text, 0) end
  local result = { lines = {}, findings = findings, notes = notes }
  for row in lines:gmatch("[^\n]+") do
    result.lines[#result.lines + 1] = assert(load("return " .. row, "=line", "t", {}))()
  end
  return result
end

function tsbench.check(plugin, source, options)
  local rare_nodes = source and 0 or 1
  if not source then
    local file <close> = assert(io.open(data_folder .. "/check/awkward.txt"))
    source = file:read("a")
  end
  local all_options = { plugin = plugin }
  for name, value in pairs(options or {}) do all_options[name] = value end
  local findings, notes = start(source, all_options, { rare_nodes = rare_nodes })
  return findings, notes
end

return tsbench
