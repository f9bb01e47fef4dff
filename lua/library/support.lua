-- The standing of each name in LuaTeX's API: it works, is harmless to ignore, or is refused.
--
-- A library gets its ignored and refused functions from here, and TeX's parameters their values.
-- tests/lua/support.lua writes the table of docs/lua-api.md from it, and holds it to what runs.
-- A value is a number, a dimension with `sp`, glue as width,stretch,shrink, or else text.
return {
  {
    "node",
    works = [[check_discretionaries check_discretionary copy copy_list count current_attr dimensions
      effective_glue end_of_math fields find_attribute first_glyph flatten_discretionaries
      flush_list flush_node flush_properties_table free get_attribute get_properties_table getboth
      getchar getdisc getfield getfont getglue getid getleader getlist getnext getprev getproperty
      getsubtype getwhd has_attribute has_field has_glyph hpack hyphenating id insert_after
      insert_before is_char is_glyph is_node is_zero_glue kerning last_node length ligaturing new
      next prepend_prevdepth prev protect_glyph protect_glyphs rangedimensions remove set_attribute
      set_properties_mode setfield setglue setproperty slide subtype subtypes tail tostring traverse
      traverse_char traverse_glyph traverse_id traverse_list type types unprotect_glyph
      unprotect_glyphs unset_attribute uses_font values vpack whatsits write]],
    ignored = {
      { "fix_node_lists", "Links are put right anyway; it only spares `--link-repair` its walks" },
    },
    refused = "family_font make_extensible mlist_to_hlist protrusion_skippable usedlist",
  },
  {
    "node.direct",
    works = [[check_discretionaries check_discretionary copy copy_list count current_attr dimensions
      effective_glue end_of_math find_attribute first_glyph flatten_discretionaries flush_list
      flush_node flush_properties_table free get_attribute get_properties_table getattributelist
      getboth getbox getchar getcomponents getdata getdepth getdir getdirection getdisc getexpansion
      getfam getfield getfont getglue getheight getid getkern getlang getleader getlist getnext
      getnucleus getoffsets getpenalty getprev getproperty getshift getsub getsubtype getsup getwhd
      getwidth has_attribute has_field has_glyph hpack hyphenating insert_after insert_before
      is_char is_direct is_glyph is_node is_zero_glue kerning last_node length ligaturing new
      prepend_prevdepth protect_glyph protect_glyphs rangedimensions remove set_attribute
      set_properties_mode setattributelist setboth setbox setchar setcomponents setdata setdepth
      setdir setdirection setdisc setexpansion setfield setfont setglue setheight setkern setlang
      setleader setlink setlist setnext setoffsets setpenalty setprev setproperty setshift setsplit
      setsubtype setwhd setwidth slide tail todirect tonode tostring traverse traverse_char
      traverse_glyph traverse_id traverse_list unprotect_glyph unprotect_glyphs unset_attribute
      uses_font vpack write]],
    ignored = {
      { "setfam setnucleus setsub setsup",
        "As in LuaTeX, they change only the nodes of a formula, and there are none" },
    },
    refused = "get_synctex_fields protrusion_skippable set_synctex_fields usedlist",
  },
  {
    "tex",
    works = [[badness definefont enableprimitives error extraprimitives fontname get getattribute
      getbox getcatcode getcount getdimen getglue getlccode getlist getmodevalues getnest
      getpagestate getsfcode getskip gettoks getuccode init_rand isattribute isbox iscount isdimen
      isglue isskip istoks linebreak lua_math_random lua_math_randomseed normal_rand number
      primitives print resetparagraph romannumeral round scale set setattribute setbox setcount
      setdimen setglue setlccode setlist setsfcode setskip settoks setuccode sp sprint tprint
      uniform_rand uniformdeviate write]],
    refused = [[cprint finish fontidentifier force_synctex_line force_synctex_tag forcehmode
      get_synctex_line get_synctex_mode get_synctex_tag getboxresourcebox getboxresourcedimensions
      getdelcode getdelcodes getlocallevel getmark getmath getmathcode getmathcodes getmuglue
      getmuskip hashtokens ismuglue ismuskip quittoks run runtoks saveboxresource scantoks
      set_synctex_line set_synctex_mode set_synctex_no_files set_synctex_tag setcatcode setdelcode
      setmath setmathcode setmuglue setmuskip setnest shipout show_context splitbox triggerbuildpage
      useboxresource]],
  },
  {
    "font",
    works = [[addcharacters current define each frozen getcopy getfont getparameters id max nextid
      setfont]],
    refused = "read_tfm read_vf setexpansion",
  },
  {
    "lang",
    works = [[clean clear_hyphenation clear_patterns gethjcode hyphenate hyphenation hyphenationmin
      id new patterns postexhyphenchar posthyphenchar preexhyphenchar prehyphenchar sethjcode]],
  },
  {
    "callback",
    works = "find list register",
  },
  {
    "luatexbase",
    works = [[add_to_callback base_add_to_callback call_callback callback_descriptions
      create_callback declare_callback_rule disable_callback errwarinf get_user_whatsit_id
      in_callback is_active_callback module_error module_info module_warning new_attribute
      new_bytecode new_chunkname new_luafunction new_user_whatsit new_user_whatsit_id new_whatsit
      priority_in_callback provides_module registernumber remove_from_callback reset_callback]],
    refused = "uninstall",
  },
  {
    "texio",
    works = "write write_nl",
    ignored = {
      { "setescape", "Messages are never escaped" },
    },
    refused = "closeinput",
  },
  {
    "status",
    works = "list",
    refused = "resetmessages setexitcode",
  },
  {
    "kpse",
    works = [[expand_braces expand_path expand_var find_file lookup new readable_file
      set_program_name show_path var_value version]],
    ignored = {
      { "record_input_file record_output_file", "As in LuaTeX without `--recorder`" },
    },
    refused = "check_permission default_texmfcnf init_prog",
  },
  {
    "lua",
    works = "get_functions_table getbytecode getluaname newtable setbytecode setluaname",
    refused = "getcalllevel getcodepage getstacktop",
  },
  {
    "token",
    works = [[biggest_char command_id commands create get_active get_cmdname get_command get_csname
      get_expandable get_index get_macro get_mode get_protected is_defined is_token new set_char
      set_lua set_macro type]],
    refused = [[expand get_id get_meaning get_next get_tok put_next scan_argument scan_code
      scan_csname scan_dimen scan_float scan_glue scan_int scan_keyword scan_keyword_cs scan_list
      scan_real scan_string scan_token scan_toks scan_word]],
  },
  {
    "pdf",
    works = "getpageresources newcolorstack",
    refused = [[fontname fontobjnum fontsize getcatalog getcompresslevel getcreationdate
      getdecimaldigits getdestmargin getfontname getfontobjnum getfontsize getgentounicode gethpos
      getignoreunknownimages getimageresolution getinclusionerrorlevel getinfo getlastannot
      getlastlink getlastobj getlinkmargin getmajorversion getmatrix getmaxobjnum getminorversion
      getnames getnofobjects getobjcompresslevel getobjtype getomitcharset getomitcidset getorigin
      getpageattributes getpageref getpagesattributes getpkresolution getpos getrecompress getretval
      getsuppressoptionalinfo getthreadmargin gettrailer gettrailerid getvpos getxformattributes
      getxformmargin getxformname getxformresources hasmatrix immediateobj includechar includefont
      includeimage mapfile mapline maxobjnum obj objtype pageref print refobj registerannot
      reserveobj setcatalog setcompresslevel setdecimaldigits setdestmargin setfontattributes
      setforcefile setgentounicode setignoreunknownimages setimageresolution setinclusionerrorlevel
      setinfo setlinkmargin setmajorversion setminorversion setnames setobjcompresslevel
      setomitcharset setomitcidset setorigin setpageattributes setpageresources setpagesattributes
      setpkresolution setrecompress setsuppressoptionalinfo setthreadmargin settrailer settrailerid
      settypeonewidemode setxformattributes setxformmargin setxformresources xformname]],
  },
  {
    "unicode.utf8",
    works = "byte char dump find format gfind gmatch gsub len lower match rep reverse sub upper",
  },
  {
    "unicode.latin1",
    refused = "byte char dump find format gfind gmatch gsub len lower match rep reverse sub upper",
  },
  {
    "unicode.grapheme",
    refused = "byte char dump find format gfind gmatch gsub len lower match rep reverse sub upper",
  },
  {
    "fio",
    works = [[getposition read2dot14 readbytes readbytetable readcardinal1 readcardinal1le
      readcardinal2 readcardinal2le readcardinal3 readcardinal3le readcardinal4 readcardinal4le
      readcardinaltable readfixed2 readfixed4 readinteger1 readinteger1le readinteger2
      readinteger2le readinteger3 readinteger3le readinteger4 readinteger4le readintegertable
      readline setposition skipposition]],
  },
  {
    "sio",
    works = [[read2dot14 readbytes readbytetable readcardinal1 readcardinal1le readcardinal2
      readcardinal2le readcardinal3 readcardinal3le readcardinal4 readcardinal4le readcardinaltable
      readfixed2 readfixed4 readinteger1 readinteger1le readinteger2 readinteger2le readinteger3
      readinteger3le readinteger4 readinteger4le readintegertable]],
  },
  {
    "md5",
    works = "sum sumHEXA sumhexa",
    refused = "crypt decrypt exor",
  },
  {
    "sha2",
    works = "digest256 digest384 digest512",
  },
  {
    "zlib",
    works = "adler32 compress crc32 decompress",
    refused = "compressobj decompressobj version",
  },
  {
    "os",
    works = [[clock date difftime execute getenv gettimeofday remove rename setenv setlocale sleep
      socketgettime socketsleep time times tmpname uname]],
    refused = "exec exit kpsepopen spawn tmpdir",
  },
  {
    "fontloader",
    refused = "apply_afmfile apply_featurefile close fields info open to_table",
  },
  {
    "gzip",
    refused = "close lines open",
  },
  {
    "img",
    refused = [[boxes copy fields immediatewrite immediatewriteobject keys new node scan types
      write]],
  },
  {
    "mplib",
    refused = [[char_depth char_height char_width execute fields finish get_boolean get_number
      get_numeric get_path get_string new pen_info solve_path statistics version]],
  },
  {
    "pdfe",
    refused = [[arraytotable close closestream dictionarytotable getarray getboolean getbox
      getcatalog getdictionary getfromarray getfromdictionary getfromreference getfromstream getinfo
      getinteger getmemoryusage getname getnofobjects getnofpages getnumber getpage getpages getsize
      getstatus getstream getstring gettrailer getversion new open openstream pagestotable
      readfromstream readwholestream type unencrypt]],
  },
  {
    "pdfscanner",
    refused = "scan",
  },
  {
    "vf",
    refused = "char down fontid image node nop pdf pop push right rule special",
  },
  {
    "zip",
    refused = "close open openfile type",
  },
  {
    "callbacks",
    works = [[append_to_vlist_filter buildpage_filter contribute_filter hpack_filter hpack_quality
      hyphenate insert_local_par kerning ligaturing linebreak_filter new_graf post_linebreak_filter
      pre_linebreak_filter pre_output_filter stop_run vpack_filter wrapup_run]],
    ignored = {
      { "build_page_insert make_extensible mlist_to_hlist vpack_quality",
        "No text has inserts, formulas or a `\\vbox`" },
      { [[call_edit find_data_file find_format_file find_read_file find_write_file
        input_level_string open_read_file pre_dump process_input_buffer process_jobname
        process_output_buffer read_data_file show_error_hook show_error_message show_lua_error_hook
        show_warning_message start_file start_run stop_file]],
        "They serve TeX's files and its log" },
      { [[define_font find_vf_file glyph_info glyph_not_found read_font_file find_font_file
        read_vf_file]],
        "They serve `\\font` and the log of missing characters" },
      { [[find_cidmap_file find_enc_file find_image_file find_map_file find_opentype_file
        find_output_file find_pk_file find_truetype_file find_type1_file finish_pdffile
        finish_pdfpage finish_synctex font_descriptor_objnum_provider glyph_stream_provider
        page_order_index process_pdf_image_content process_rule provide_charproc_data
        read_cidmap_file read_enc_file read_map_file read_opentype_file read_pk_file
        read_truetype_file read_type1_file start_page_number stop_page_number]],
        "They serve LuaTeX's back end" },
    },
    note = "Registering an ignored one prints a warning that it is never called.",
  },
  {
    "tex parameters",
    works = [[adjdemerits baselineskip brokenpenalty clubpenalty day defaulthyphenchar=45
      doublehyphendemerits emergencystretch exhyphenpenalty finalhyphendemerits hangafter hangindent
      hbadness hfuzz hsize hyphenpenalty interlinepenalty language lefthyphenmin leftskip
      linepenalty lineskip lineskiplimit looseness maxdepth month outputpenalty pagedepth
      pagefilllstretch pagefillstretch pagefilstretch pagegoal pageshrink pagestretch pagetotal
      parfillskip parindent parskip pretolerance prevdepth prevgraf pxdimen=65781sp righthyphenmin
      rightskip time tolerance topskip uchyph vsize widowpenalty year]],
    ignored = {
      { [[abovedisplayshortskip=0,196608,0 abovedisplayskip=786432,196608,589824
        belowdisplayshortskip=458752,196608,262144 belowdisplayskip=786432,196608,589824
        binoppenalty=700 defaultskewchar=-1 delimiterfactor=901 delimitershortfall=327680sp
        displayindent=0sp displaywidowpenalty=50 displaywidth=0sp everydisplay= everymath= fam=0
        mathdefaultsmode=0 mathdelimitersmode=0 mathdisplayskipmode=0 matheqdirmode=0
        matheqnogapstep=1000 mathflattenmode=1 mathitalicsmode=0 mathnolimitsmode=0
        mathpenaltiesmode=0 mathrulesfam=0 mathrulesmode=0 mathrulethicknessmode=0
        mathscriptboxmode=1 mathscriptcharmode=1 mathscriptsmode=0 mathsurround=0sp
        mathsurroundmode=0 mathsurroundskip=0,0,0 medmuskip=262144,131072,262144
        nulldelimiterspace=78643sp postdisplaypenalty=0 prebinoppenalty=10000 predisplaydirection=0
        predisplaygapfactor=2000 predisplaypenalty=10000 predisplaysize=0sp prerelpenalty=10000
        relpenalty=500 scriptspace=32768sp thickmuskip=327680,327680,0 thinmuskip=196608,0,0]],
        "No text has formulas to set" },
      { [[boxmaxdepth=1073741823sp everycr= everyvbox= floatingpenalty=0 holdinginserts=0
        maxdeadcycles=25 splitmaxdepth=1073741823sp splittopskip=655360,0,0 tabskip=0,0,0]],
        "No text has alignments, inserts, a `\\vbox`, a `\\vsplit` or an output routine" },
      { [[errhelp= errorcontextlines=5 interactionmode=0 newlinechar=-1 pausing=0 showboxbreadth=5
        showboxdepth=3 showstream=-1 suppressfontnotfounderror=0 suppressifcsnameerror=0
        suppresslongerror=0 suppressmathparerror=0 suppressoutererror=0 suppressprimitiveerror=0
        synctex=0 tracingassigns=0 tracingcommands=0 tracingfonts=0 tracinggroups=0 tracingifs=0
        tracinglostchars=1 tracingmacros=0 tracingnesting=0 tracingonline=0 tracingoutput=0
        tracingpages=0 tracingparagraphs=0 tracingrestores=0 tracingscantokens=0 tracingstats=0
        vbadness=10000 vfuzz=6554sp]],
        "They govern TeX's log, its errors and SyncTeX" },
      { "everyeof= everyjob= luacopyinputnodes=0",
        "The job has begun, reads one file and prints no nodes" },
    },
    refused = [[adjustspacing=0 automatichyphenmode=0 automatichyphenpenalty=0 bodydir=TLT
      bodydirection=0 breakafterdirmode=0 catcodetable=0 compoundhyphenmode=1 currentgrouplevel=0
      currentgrouptype=0 currentifbranch=0 currentiflevel=0 currentiftype=0 deadcycles=0
      discretionaryligaturemode=1 draftmode=0 eTeXVersion=2.2 eTeXminorversion=2 eTeXrevision=.2
      eTeXversion=2 endlinechar=13 escapechar=92 everyhbox= everypar= exceptionpenalty=0
      exhyphenchar=45 explicithyphenpenalty=0 firstvalidlanguage=0 fixupboxesmode=0
      formatname=luatex globaldefs=0 glyphdimensionsmode=0 hoffset=0sp hyphenationbounds=0
      hyphenpenaltymode=0 inputlineno=0 insertpenalties=0 jobname lastkern lastlinefit=0
      lastnodetype lastpenalty lastsavedboxresourceindex=0 lastsavedimageresourceindex=0
      lastsavedimageresourcepages=0 lastskip lastxpos=0 lastypos=0 linedir=TLT linedirection=0
      localbrokenpenalty=0 localinterlinepenalty=0 luatexbanner luatexrevision luatexversion=115
      mag=1000 mathdir=TLT mathdirection=0 mathstyle=-1 nokerns=0 noligs=0 nospaces=0 normaldeviate
      output= outputbox=255 outputmode=1 overfullrule=0sp pagebottomoffset=4736287sp pagedir=TLT
      pagedirection=0 pageheight pageleftoffset=4736287sp pagerightoffset=4736287sp
      pagetopoffset=4736287sp pagewidth pardir=TLT pardirection=0 partokencontext=0 protrudechars=0
      randomseed savinghyphcodes=0 savingvdiscards=0 shapemode=0 spacefactor=1000 spaceskip=0,0,0
      textdir=TLT textdirection=0 voffset=0sp xspaceskip=0,0,0]],
    note = [[An ignored one keeps what it is given. A refused one can be read, and refuses to
      change; `lastnodetype`, `normaldeviate` and `randomseed` cannot be read either. `pagewidth`
      and `pageheight` are those of tsbench's paper.]],
  },
  {
    "font table",
    works = "cache characters designsize filename hyphenchar name parameters size subfont",
    ignored = {
      { [[area attributes checksum cidinfo direction embedding encodingbytes encodingname format
        fullname psname tounicode type units_per_em used]],
        "The PDF takes what it needs from the font's file" },
      { "MathConstants nomath oldmath skewchar", "No text has formulas or accents to set" },
      { "shrink step stretch", "They need `adjustspacing`, which is refused" },
      { "fonts width", "They serve only `commands` and `mode`, which are refused" },
    },
    refused = [[extend=1000 identity=horizontal mode=0 slant=0 squeeze=1000 streamprovider=0
      writingmode=horizontal]],
    note = [[The refused keys change no node, so an unusual value is an error only when the font is
      drawn in a PDF.]],
  },
  {
    "character table",
    works = "depth height index kerns ligatures tounicode width",
    ignored = {
      { [[bot_accent extensible horiz_variants italic mathkern next top_accent vert_italic
        vert_variants]],
        "No text has formulas or `\\/`" },
      { "expansion_factor left_protruding right_protruding",
        "They need `adjustspacing` or `protrudechars`, which are refused" },
      { "name used", "The PDF takes what it needs from the font's file" },
    },
    refused = "commands",
    note = [[`commands` changes no node, so it is an error only when the character is drawn in a
      PDF. Ligatures that keep a letter, and those or kerns with `left_boundary` or
      `right_boundary`, are refused at once.]],
  },
  {
    "kpse.lookup options",
    works = "all format mustexist path subdir",
    ignored = {
      { "debug", "It governs kpathsea's log" },
      { "dpi", "It serves bitmap fonts, for which a search is refused" },
    },
    refused = "mktexmf mktexpk mktextex mktextfm",
  },
  {
    "status values",
    works = [[banner development_id filename font_ptr ini_version kpse_used lc_collate lc_ctype
      lc_numeric log_name luastate_bytes luatex_engine luatex_hashtype luatex_revision
      luatex_version output_active safer_option shell_escape total_pages]],
    ignored = {
      { "input_ptr inputid linenumber", "They place a message in TeX's input, and are 0" },
    },
    refused = [[buf_size callbacks cs_count dest_names_size direct_callbacks dvi_gone dvi_ptr
      dyn_used fix_mem_end fix_mem_max fix_mem_min function_callbacks hash_extra hash_size
      indirect_callbacks init_pool_ptr init_str_ptr largest_used_mark late_callbacks
      luabytecode_bytes luabytecodes luatex_hashchars max_buf_stack max_in_stack max_nest_stack
      max_param_stack max_save_stack max_strings nest_size node_mem_usage obj_ptr obj_tab_size
      param_size pdf_dest_names_ptr pdf_gone pdf_mem_ptr pdf_mem_size pdf_os_cntr pdf_os_objidx
      pdf_ptr pool_ptr pool_size save_size saved_callbacks stack_size str_ptr var_mem_max
      var_used]],
    note = [[The refused ones count LuaTeX's own memory and objects, and `status.list` leaves them
      out.]],
  },
}
