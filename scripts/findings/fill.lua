-- Prints a page with its generated parts made anew from the results in the current folder.
-- usage: lua5.4 fill.lua PAGE FOLDER_OF_JQ_FILES NAME...
--
-- Only parts that draw on one of the named results are made anew.
-- A part runs from one of these comments to <!-- end -->:
--   <!-- table NAME: HEADING -->          the table under that heading in NAME.md
--   <!-- table NAME: HEADING | PATTERN -->  only its rows that match
--   <!-- derive PROGRAM: NAME... -->       what PROGRAM.jq prints from those JSON files
local function read(path)
  local file = assert(io.open(path))
  local text = file:read("a")
  file:close()
  return text
end

local function table_under(name, request)
  local heading, pattern = request:match("^(.-) | (.*)$")
  heading = heading or request
  local text = read(name .. ".md")
  local start = assert(text:find(heading, 1, true), name .. " has no table " .. heading)
  local rows = {}
  for row in text:match("\n(|.-|\n)\n", start):gmatch("[^\n]+") do
    if #rows < 2 or row:find(pattern or "") then rows[#rows + 1] = row .. "\n" end
  end
  assert(#rows > 2, "no row matches in " .. request)
  return table.concat(rows)
end

local function derive(program, names)
  local folder = "'" .. arg[2]:gsub("'", [['\'']]) .. "'"
  local files = names:gsub("%S+", "%0.json")
  for file in files:gmatch("%S+") do
    assert(io.open(file), file .. " is missing: remake the section that measures it too"):close()
  end
  local command = ("jq -rs -L %s -f %s/%s.jq %s"):format(folder, folder, program, files)
  local jq = assert(io.popen(command))
  local text = jq:read("a")
  assert(jq:close())
  return text
end

local is_new = {}
for index = 3, #arg do is_new[arg[index]] = true end

local function has_new(names)
  for name in names:gmatch("%S+") do
    if is_new[name] then return true end
  end
end

local MAKERS = { table = table_under, derive = derive }
io.write((read(arg[1]):gsub("(<!%-%- (%a+) ([%w-]+): ([^\n]-) %-%->\n).-(<!%-%- end %-%->)",
  function(opening, kind, name, request, closing)
    if not has_new(kind == "table" and name or request) then return end
    return opening .. MAKERS[kind](name, request) .. closing
  end)))
