-- The `lua` library.
local internal, lua = ...

local functions = {}
function lua.get_functions_table() return functions end

lua.version = _VERSION
lua.bytecode, lua.name = {}, {}
function lua.getbytecode(index) return lua.bytecode[index] end
function lua.setbytecode(index, code) lua.bytecode[index] = code end
function lua.getluaname(index) return lua.name[index] end
function lua.setluaname(name, index) lua.name[index] = name end

internal.refuse(lua, "lua", "getcalllevel getcodepage getstacktop")
