tsbench_library(tsbench_nodes USES tsbench_base EXCLUDE "/nodes/tools/")
file(GLOB descriptions CONFIGURE_DEPENDS layouts/*.layout)
set_source_files_properties(storage.c PROPERTIES OBJECT_DEPENDS "${descriptions}"
                            COMPILE_DEFINITIONS LAYOUT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/layouts")

add_executable(write_variant tools/write_variant.c)
target_link_libraries(write_variant tsbench_nodes)

# tsbench_variant_header(TARGET VARIANT): TARGET's files may start with #include "VARIANT.h", to be
# compiled for that variant. See tools/write_variant.c for its name.
function(tsbench_variant_header target variant)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/variants/${target})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${variant}.h WORKING_DIRECTORY ${folder} DEPENDS write_variant
                     COMMAND write_variant ${variant} ${variant}.h)
  target_sources(${target} PRIVATE ${folder}/${variant}.h)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
