tsbench_library(tsbench_bench USES tsbench_lua PACKAGES jansson EXCLUDE "/bench/main\\.c$")

# The list of commands is the list of files in commands/.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "command_\\1")
list(JOIN commands ", " declared)
list(JOIN commands ", &" listed)
file(CONFIGURE OUTPUT commands.c CONTENT "#include \"bench/cli/command.h\"
extern const Command ${declared};
const Command *const commands[] = {&${listed}, NULL};\n")
target_sources(tsbench_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/commands.c)

set(keys ${PROJECT_BINARY_DIR}/generated/result-keys.inc)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT ${keys} DEPENDS report/list-keys.lua ${pages} VERBATIM
                   COMMAND ${LUA} ${CMAKE_CURRENT_SOURCE_DIR}/report/list-keys.lua ${keys} ${pages})
target_sources(tsbench_bench PRIVATE ${keys})

add_executable(tsbench main.c)
target_link_libraries(tsbench tsbench_bench)
add_dependencies(tsbench probe preload)
if(TARGET simulator)
  add_dependencies(tsbench simulator)
endif()
set_target_properties(tsbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tsbench)
tsbench_data(export export/flames.html)
file(GLOB switches CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} calibration/plugins/*.lua)
tsbench_data(calibration ${switches})
tsbench_data(check probed/check/opening.lua probed/check/tsbench-package.tex)
add_subdirectory(luatex)
add_subdirectory(micro)
tsbench_variant_header(tsbench_bench luatex_1_freelist) # for micro/experiments/dispatch.c
