-- The `token` library. Plugins make tokens and define commands as they load, which works; but TeX's
-- input cannot call those commands, and Lua cannot read or write that input.
local internal, token = ...

local meanings = internal.control_sequences().meanings
local get_catcode, setmetatable, type = tex.getcatcode, setmetatable, type
local UNDEFINED = { command = "undefined_cs", mode = 0 }
local ACTIVE, OTHER, LAST_REGISTER = 13, 12, 65535

local names, numbers = {}, {}
for name in ([[
  relax left_brace right_brace math_shift tab_mark car_ret mac_param sup_mark sub_mark endv spacer
  letter other_char par_end stop delim_num char_num math_char_num mark node xray make_box hmove
  vmove un_hbox un_vbox remove_item hskip vskip mskip kern mkern leader_ship halign valign no_align
  vrule hrule novrule nohrule insert vadjust ignore_spaces after_assignment after_group
  partoken_name break_penalty start_par ital_corr accent math_accent discretionary eq_no left_right
  math_comp limit_switch above math_style math_choice non_script vcenter case_shift message normal
  extension option lua_function_call lua_bytecode_call lua_call in_stream begin_group end_group omit
  ex_space boundary radical super_sub_script no_super_sub_script math_shift_cs end_cs_name
  char_ghost assign_local_box char_given math_given xmath_given last_item toks_register assign_toks
  assign_int assign_attr assign_dimen assign_glue assign_mu_glue assign_font_dimen assign_font_int
  assign_hang_indent set_aux set_prev_graf set_page_dimen set_page_int set_box_dimen set_tex_shape
  set_etex_shape def_char_code def_del_code extdef_math_code extdef_del_code def_family
  set_math_param set_font def_font register assign_box_direction assign_box_dir assign_direction
  assign_dir combinetoks advance multiply divide prefix let shorthand_def def_lua_call read_to_cs
  def set_box hyph_data set_interaction letterspace_font expand_font copy_font set_font_id
  undefined_cs expand_after no_expand input lua_expandable_call lua_local_call if_test fi_or_else
  cs_name convert variable feedback the top_bot_mark call long_call outer_call long_outer_call
  end_template dont_expand glue_ref shape_ref box_ref data
]]):gmatch("%S+") do
  local number = names[0] and #names + 1 or 0
  names[number], numbers[name] = name, number
end

function token.command_id(name) return numbers[name] end
function token.commands() return internal.copy_table(names) end
function token.biggest_char() return 0x10FFFF end

-- A token holds a control sequence's name, whose meaning may change; or a command and a mode.
local NAME, COMMAND, MODE = 1, 2, 3
local FIRST_EXPANDABLE = numbers.undefined_cs

local FIELDS = {}
function FIELDS.csname(made) return made[NAME] or nil end
function FIELDS.cmdname(made)
  return names[made[COMMAND]] or (meanings[made[NAME]] or UNDEFINED).command
end
function FIELDS.command(made)
  return made[COMMAND] or numbers[(meanings[made[NAME]] or UNDEFINED).command]
end
function FIELDS.mode(made) return made[MODE] or (meanings[made[NAME]] or UNDEFINED).mode end
function FIELDS.expandable(made) return FIELDS.command(made) >= FIRST_EXPANDABLE end
function FIELDS.protected() return false end -- only a macro can be
function FIELDS.active() return false end

function FIELDS.index(made)
  local mode = FIELDS.mode(made)
  return mode >= 0 and mode <= LAST_REGISTER and mode or nil
end

for name, read in pairs(FIELDS) do token["get_" .. name] = read end
FIELDS.id, FIELDS.tok = internal.unsupported("a token's id"), internal.unsupported("a token's tok")

local TOKEN = { __name = "luatex.token" }
function TOKEN.__index(made, field) return FIELDS[field] and FIELDS[field](made) end
function TOKEN.__eq(one, other)
  return one[NAME] == other[NAME] and one[COMMAND] == other[COMMAND] and one[MODE] == other[MODE]
end

function token.new(mode, command) return setmetatable({ false, command or 0, mode or 0 }, TOKEN) end

-- Escapes, comments, and ignored and invalid characters make no tokens.
local MAKES_NONE = { [0] = true, [9] = true, [14] = true, [15] = true }
function token.create(name, catcode)
  if type(name) == "string" then
    return name ~= "" and setmetatable({ name, false, false }, TOKEN) or nil
  end
  catcode = catcode or get_catcode(name)
  if catcode == ACTIVE then internal.limit("an active character's token") end
  return setmetatable({ false, MAKES_NONE[catcode] and OTHER or catcode, name }, TOKEN)
end

function token.is_token(value) return getmetatable(value) == TOKEN end
function token.type(value) return getmetatable(value) == TOKEN and "token" or nil end

local function look_up(name)
  if not meanings[name] and internal.printed then
    internal.limit("asking in \\directlua what TeX's input has defined")
  end
  return meanings[name]
end

function token.is_defined(name) return look_up(name) ~= nil end
function token.get_macro(name) return (look_up(name) or UNDEFINED).body end

-- (catcode table or nothing, name, body)
function token.set_macro(first, ...)
  local name, body = first, ...
  if type(first) == "number" then name, body = ... end
  meanings[name] = { command = "call", mode = 0, body = tostring(body or "") }
end

function token.set_lua(name, index, first, second)
  local is_protected = first == "protected" or second == "protected"
  meanings[name] = { command = is_protected and "lua_call" or "lua_expandable_call", mode = index }
end

function token.set_char(name, character)
  meanings[name] = { command = "char_given", mode = character }
end
