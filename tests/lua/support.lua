-- Holds lua/library/support.lua to what runs. In either engine it writes the names that it finds to
-- $NAMES_OUT. In tsbench it tries each name, and writes the docs' table to $SUPPORT_OUT.
local groups = dofile(debug.getinfo(1, "S").source:match("^@(.*/)")
  .. "../../lua/library/support.lua")

local function library_at(path)
  local library = _G
  for part in path:gmatch("%w+") do library = library[part] end
  return library
end

local function keys_of(entries, wanted_type)
  local keys = {}
  for key, value in pairs(entries) do
    keys[#keys + 1] = (not wanted_type or type(value) == wanted_type) and key or nil
  end
  return keys
end

local function refuses(...)
  local done, message = pcall(...)
  return not done and tostring(message):find("is not supported by tsbench", 1, true) ~= nil
end

-- Primitives that take an argument, though LuaTeX's tex.get answers for them.
local NO_PARAMETER = { Uchar = true, badness = true, fontid = true, fontname = true, number = true,
  nolocaldirs = true, nolocalwhatsits = true, romannumeral = true, setlanguage = true,
  uniformdeviate = true }

local function parameters()
  local names = {}
  for _, name in ipairs(tex.primitives()) do
    if not NO_PARAMETER[name] and (refuses(tex.get, name) or tex.get(name) ~= nil) then
      names[#names + 1] = name
    end
  end
  return names
end

local function names_in(group)
  if group == "callbacks" then return keys_of(callback.list()) end
  if group == "tex parameters" then return parameters() end
  if group == "status values" then return keys_of(status.list()) end
  return not group:find(" ") and keys_of(library_at(group), "function") or {}
end

local found = assert(io.open(os.getenv("NAMES_OUT"), "w"))
for _, group in ipairs(groups) do
  for _, name in ipairs(names_in(group[1])) do found:write(group[1], ".", name, "\n") end
  if tsbench and group[1] == "status values" then
    for name in group.refused:gmatch("%S+") do found:write(group[1], ".", name, "\n") end
  end
end
for path in ("string math io lfs table package bit32"):gmatch("%S+") do
  for _, name in ipairs(names_in(path)) do found:write(path, ".", name, "\n") end
end
found:close()
if not tsbench then return end

local function change(name)
  local value = tex.get(name, false)
  if node.is_node(value) then value = value.width end
  tex.set(name, type(value) == "number" and value - 1 or value .. "x")
  assert(tex.get(name, false) ~= value or name == "pagegoal", name .. " kept its value")
  tex.set(name, value)
end

-- Whether the name is refused; nil for those that only tests/cli/lua_libraries.sh can try.
local function is_refused(group, name)
  if group == "tex parameters" then
    local _, message = pcall(change, name)
    assert(not message or refuses(change, name), message)
    return message ~= nil
  end
  if group == "status values" then return refuses(function() return status[name] end) end
  if group == "kpse.lookup options" then return refuses(kpse.lookup, "x", { [name] = true }) end
  if group == "callbacks" or group:find(" ") then return nil end
  local _, message = pcall((assert(library_at(group)[name], group .. " lacks " .. name)))
  return tostring(message):find(group .. "." .. name .. " is not supported", 1, true) ~= nil
end

local function listed(group, words, should_refuse, marked)
  local names = {}
  for name in (words or ""):gmatch("([%w_]+)%S*") do
    assert(not marked[name], name .. " is marked twice")
    assert(is_refused(group, name) ~= not should_refuse, group .. "." .. name .. " is mismarked")
    marked[name], names[#names + 1] = true, "`" .. name .. "`"
  end
  return table.concat(names, " ")
end

local out = assert(io.open(os.getenv("SUPPORT_OUT"), "w"))
out:write("| Names | Working | Harmless to ignore | Refused |\n|---|---|---|---|\n")
for _, group in ipairs(groups) do
  local name, marked, ignored = group[1], {}, {}
  for index, entry in ipairs(group.ignored or {}) do
    ignored[index] = listed(name, entry[1], false, marked) .. ": " .. entry[2] .. "."
  end
  local is_library = not name:find(" ") and name ~= "callbacks"
  out:write(("| %s%s | %s | %s | %s |\n"):format(is_library and "`" .. name .. "`" or name,
    group.note and ". " .. group.note:gsub("%s+", " ") or "",
    listed(name, group.works, false, marked), table.concat(ignored, "<br>"),
    listed(name, group.refused, true, marked)))
  for _, other in ipairs(names_in(name)) do
    assert(marked[other], name .. "." .. other .. " is not marked")
  end
end
out:close()
