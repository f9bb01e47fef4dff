-- Writes the table of supported functions, as docs/lua-api.md has it, to $SUPPORT_OUT, and the name
-- of every function to $NAMES_OUT. LuaTeX runs it for the names alone.
local LIBRARIES = [[node node.direct tex font lang callback luatexbase texio status kpse lua token
  pdf unicode.utf8 fio sio md5 zlib]]

local function functions_of(path)
  local library, names = _G, {}
  for part in path:gmatch("%w+") do library = library[part] end
  local _ = library.no_such_name -- completes a library that is filled at its first use
  for name, value in pairs(library) do
    names[#names + 1] = type(value) == "function" and name or nil
  end
  table.sort(names)
  return names, library
end

local all = assert(io.open(os.getenv("NAMES_OUT"), "w"))
for path in (LIBRARIES .. " string math os io lfs table package bit32"):gmatch("%S+") do
  for _, name in ipairs((functions_of(path))) do all:write(path, ".", name, "\n") end
end
all:close()
if not tsbench then return end

local out = assert(io.open(os.getenv("SUPPORT_OUT"), "w"))
out:write("| Library | Supported | Raises an error |\n|---|---|---|\n")
for path in LIBRARIES:gmatch("%S+") do
  local names, library = functions_of(path)
  local supported, refused = {}, {}
  for _, name in ipairs(names) do
    local _, message = pcall(library[name])
    local refuses = tostring(message):find(path .. "." .. name .. " is not supported", 1, true)
    table.insert(refuses and refused or supported, "`" .. name .. "`")
  end
  out:write(("| `%s` | %s | %s |\n"):format(path, table.concat(supported, " "),
    table.concat(refused, " ")))
end
out:close()
