-- The `token` library. Plugins make tokens and define commands as they load, which works; but TeX's
-- input cannot call those commands, and Lua cannot read or write that input.
local internal, token = ...

local TOKEN = { __name = "luatex.token" }
local COMMANDS = { relax = 0, left_brace = 1, right_brace = 2, spacer = 10, letter = 11,
  other_char = 12, char_given = 82, undefined_cs = 133, lua_call = 68, call = 147 }

function token.command_id(name) return COMMANDS[name] end

function token.new(mode, command)
  return setmetatable({ mode = mode, index = mode, command = command }, TOKEN)
end

-- By name: the tokens of what plugins have defined. Every other control sequence is undefined.
local defined = {}
local function define(name, command, mode)
  defined[name] = token.new(mode, COMMANDS[command])
  defined[name].csname, defined[name].cmdname = name, command
end

function token.create(name, catcode)
  if type(name) == "number" then return token.new(name, catcode or tex.getcatcode(name)) end
  if defined[name] then return defined[name] end
  local made = token.new(0, COMMANDS.undefined_cs)
  made.csname, made.cmdname = name, "undefined_cs"
  return made
end

function token.is_token(value) return getmetatable(value) == TOKEN end
function token.type(value) return token.is_token(value) and "token" or nil end
function token.is_defined(name) return defined[name] ~= nil end
function token.biggest_char() return 0x10FFFF end

for name in ("command cmdname csname index mode"):gmatch("%S+") do
  token["get_" .. name] = function(made) return made[name] end
end

local macros = {}
function token.set_macro(first, ...)
  local name, body = first, ...
  if type(first) == "number" then name, body = ... end
  macros[name] = body or ""
  define(name, "call", 0)
end
function token.get_macro(name) return macros[name] end
function token.set_lua(name, index) define(name, "lua_call", index) end
function token.set_char(name, character) define(name, "char_given", character) end

internal.refuse(token, "token", [[commands expand get_active get_expandable get_id get_meaning
  get_next get_protected get_tok put_next scan_argument scan_code scan_csname scan_dimen scan_float
  scan_glue scan_int scan_keyword scan_keyword_cs scan_list scan_real scan_string scan_token
  scan_toks scan_word]])
