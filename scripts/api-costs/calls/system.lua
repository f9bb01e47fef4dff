return {
  setup = [[
    local base, made, entries = luatexbase, token.create("relax"), { a = 1 }
    local function filter() return true end
    if not base.callbacktypes.timed then
      base.create_callback("timed", "list")
      base.add_to_callback("timed", filter, "timed")
    end
    token.set_macro("timed", "text")
  ]],
  calls = [=[
    kpse.find_file("plain.tex")
    kpse.find_file("no-such-file", "lua")
    kpse.lookup("cmr10.tfm")
    kpse.expand_var("$TEXMFDIST")
    kpse.expand_braces("{a,b}c")
    kpse.expand_path("$TEXMFDIST")
    kpse.var_value("TEXMFDIST")
    kpse.show_path("tex")
    kpse.readable_file("/dev/null")
    kpse.set_program_name("luatex")
    kpse.record_input_file("x")
    kpse.version()
    token.create("relax")
    token.create(65)
    token.new(65, 11)
    token.is_defined("relax")
    token.is_token(made)
    token.type(made)
    token.command_id("call")
    token.commands()
    token.biggest_char()
    token.get_command(made)
    token.get_cmdname(made)
    token.get_csname(made)
    token.get_mode(made)
    token.get_index(made)
    token.get_active(made)
    token.get_expandable(made)
    token.get_protected(made)
    made.cmdname
    token.get_macro("timed")
    token.set_macro("timed", "text")
    token.set_char("timedchar", 65)
    token.set_lua("timedlua", 1)
    status.total_pages
    status.luatex_version
    status.list()
    lua.newtable(4, 4)
    lua.get_functions_table()
    lua.name[1]
    lua.setluaname("name", 1)
    lua.setbytecode(1, filter)
    lua.getbytecode(1)
    pdf.getpageresources()
    texio.write("log", "")
    texio.write_nl("log", "")
    callback.find("hpack_filter")
    callback.list()
    base.call_callback("timed", head)
    base.in_callback("timed", "timed")
    base.callback_descriptions("timed")
    base.registernumber("none")
    base.add_to_callback("timed", filter, "more") base.remove_from_callback("timed", "more")
    os.getenv("HOME")
    os.setenv("TIMED", "1")
    os.gettimeofday()
    os.times()
    os.uname()
    lfs.isfile("/dev/null")
    lfs.isdir("/dev")
    next(entries)
    for _ in next, entries do end
    coroutine.wrap(filter)()
  ]=],
}
