# The module takes Lua from its host, and lpeg and lfs from their shared libraries.
add_library(tsbench_module MODULE module.c)
target_link_libraries(tsbench_module PRIVATE tsbench_lua_api ${lua_libraries_LINK_LIBRARIES} m)
set_target_properties(tsbench_module PROPERTIES PREFIX "" OUTPUT_NAME tsbench
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tsbench_module DESTINATION lib/lua/5.4)
tsbench_data(module interface.lua capture.lua)
