# tsbench_lua_api needs Lua's symbols but brings none, as a module takes them from its host.
tsbench_library(tsbench_lua_api USES tsbench_engine deflate EXCLUDE "/lua/module/")
pkg_check_modules(lua REQUIRED lua5.4)
pkg_check_modules(lua_libraries REQUIRED lua5.4-lpeg lua5.4-filesystem libmd)
pkg_check_modules(kpathsea REQUIRED kpathsea) # its headers: api/kpse.c loads it when it is needed
target_include_directories(tsbench_lua_api SYSTEM PUBLIC ${lua_INCLUDE_DIRS}
                           PRIVATE ${kpathsea_INCLUDE_DIRS})

# Each API call makes several calls into Lua, which a static library spares the linkage table.
add_library(tsbench_lua INTERFACE)
target_link_libraries(tsbench_lua INTERFACE tsbench_lua_api)
# Nor does one take time to load.
foreach(name md lua5.4-lpeg lua5.4-filesystem lua5.4)
  find_library(${name}_archive NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(tsbench_lua INTERFACE ${${name}_archive})
endforeach()
target_link_libraries(tsbench_lua INTERFACE m ${CMAKE_DL_LIBS})

file(GLOB library CONFIGURE_DEPENDS library/*.lua library/*.tsv)
tsbench_data(library ${library})

foreach(folder callbacks check module)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
