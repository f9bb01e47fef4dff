-- The `lua` library.
local _, lua = ...

local functions = {}
function lua.get_functions_table() return functions end

lua.version = _VERSION
lua.name = {}

-- A register holds a function's code, without its upvalues.
local registers = {}
function lua.getbytecode(index) return registers[index] end
function lua.setbytecode(index, code, strips)
  registers[index] = code and load(string.dump(code, strips))
end
lua.bytecode = setmetatable({}, {
  __index = function(_, index) return lua.getbytecode(index) end,
  __newindex = function(_, index, code) lua.setbytecode(index, code) end,
})

function lua.getluaname(index) return lua.name[index] end
function lua.setluaname(name, index) lua.name[index] = name end
