-- The `status` library. It gives LuaTeX's name and version, by which plugins choose their ways.
local internal, status = ...

local CONSTANTS = {
  banner = tex.luatexbanner,
  luatex_engine = "luatex",
  luatex_version = 115,
  luatex_revision = "0",
  development_id = 7509,
  ini_version = false,
  kpse_used = 1,
  safer_option = 0,
  shell_escape = internal.shell_escape,
  output_active = false, -- there is no output routine
  filename = internal.job_name,
  log_name = internal.job_name .. ".log",
  luatex_hashtype = "lua",
  linenumber = 0,
  inputid = 0,
  input_ptr = 0,
  lc_collate = "C",
  lc_ctype = "C",
  lc_numeric = "C",
}

local CURRENT = {
  total_pages = function() return internal.list_number("pages") end,
  font_ptr = function() return font.max() end,
  luastate_bytes = function() return math.floor(collectgarbage("count") * 1024) end,
}

function status.list()
  local list = {}
  for name, value in pairs(CONSTANTS) do list[name] = value end
  for name, read in pairs(CURRENT) do list[name] = read() end
  return list
end

local refused = {}
for name in internal.support["status values"].refused:gmatch("%S+") do refused[name] = true end

setmetatable(status, {
  __index = function(_, name)
    if CURRENT[name] then return CURRENT[name]() end
    if refused[name] then internal.limit("reading status." .. name) end
    return CONSTANTS[name]
  end,
})
