tsbench_data(check awkward.txt dialect.lua)

# Lua 5.3's compiler shares its symbols' names with Lua 5.4. So what compiler53.h needs of it becomes
# one object, in which five functions are renamed and all else is local.
find_library(lua5.3_archive NAMES liblua5.3.a REQUIRED)
foreach(name newstate load tolstring topointer close)
  list(APPEND needed -u lua_${name})
  list(APPEND renamed --redefine-sym lua_${name}=lua53_${name} -G lua53_${name})
endforeach()
set(object ${CMAKE_CURRENT_BINARY_DIR}/lua53.o)
# Binutils by name: with Clang, CMake would choose lld, which cannot link an archive alone.
add_custom_command(OUTPUT ${object} DEPENDS ${lua5.3_archive}
                   COMMAND ld -r ${needed} ${lua5.3_archive} -o ${object}
                   COMMAND objcopy ${renamed} ${object})
add_library(tsbench_lua53 STATIC ${object})
set_target_properties(tsbench_lua53 PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(tsbench_lua_api PUBLIC tsbench_lua53 m)
# The archive was compiled for programs, so the module must bind its calls within itself.
target_link_options(tsbench_lua53 INTERFACE LINKER:-Bsymbolic)
