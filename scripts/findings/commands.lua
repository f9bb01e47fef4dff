-- Prints a page's commands: all, or those under the headings that hold one of the given texts.
-- usage: lua5.4 commands.lua PAGE [HEADING...]
local wanted, found = { table.unpack(arg, 2) }, {}
local chosen_depth = #wanted == 0 and 0 or nil

local function enter(depth, heading)
  if chosen_depth and depth <= chosen_depth then chosen_depth = nil end
  for _, text in ipairs(wanted) do
    if heading:lower():find(text:lower(), 1, true) then
      found[text], chosen_depth = true, chosen_depth or depth
    end
  end
end

local function refuse(message)
  io.stderr:write(message, "\n")
  os.exit(2)
end

local commands = {}
for line in io.lines(arg[1]) do
  local marks, heading = line:match("^(#+) (.*)")
  if marks then enter(#marks, heading) end
  local script = line:match("^    scripts/findings/(%a+) ")
  local is_command = line:find("^    tsbench ") or script and script ~= "run"
  if chosen_depth and is_command then commands[#commands + 1] = line end
end
for _, text in ipairs(wanted) do
  if not found[text] then refuse(("no heading of %s holds '%s'"):format(arg[1], text)) end
end
if #commands == 0 then refuse("those sections have no command") end
print(table.concat(commands, "\n"))
