# Both libraries run inside programs that have no sanitizer, so they link nothing of the project's.
pkg_check_modules(unwind REQUIRED IMPORTED_TARGET libunwind)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(engines_lua REQUIRED lua5.3) # the headers; the engine has the code

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/preload/")
# What the checker shares with the model's is compiled again, for the engine's Lua.
foreach(name base/array base/buffer base/large base/map lua/inspect/callback_rules lua/inspect/holders
             lua/inspect/refusals lua/inspect/wording)
  list(APPEND sources ../${name}.c)
endforeach()
add_library(probe MODULE ${sources})
target_include_directories(probe SYSTEM PRIVATE ${engines_lua_INCLUDE_DIRS})
target_link_libraries(probe PRIVATE PkgConfig::unwind PkgConfig::utf8proc)
# Lazy, as LuaJITTeX lacks some of Lua's functions.
target_link_options(probe PRIVATE -Wl,-z,lazy)
set_target_properties(probe PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)

add_library(preload MODULE preload/preload.c ../base/mirror.c)

foreach(library probe preload)
  target_compile_options(${library} PRIVATE -O2 -fno-sanitize=all)
  target_link_options(${library} PRIVATE -fno-sanitize=all)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tsbench)
  install(TARGETS ${library} DESTINATION lib/tsbench)
endforeach()
