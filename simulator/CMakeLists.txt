# A Valgrind tool is a static program with Valgrind's core in place of the C library.
pkg_check_modules(valgrind valgrind)
if(NOT valgrind_FOUND OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()
foreach(name arch os platform valt_load_address)
  pkg_get_variable(${name} valgrind ${name})
endforeach()
find_library(valgrind_support gcc-sup-${platform} HINTS ${valgrind_LIBRARY_DIRS})
if(NOT valgrind_support) # some systems package the libraries apart
  return()
endif()

add_executable(simulator caches.c instrument.c tool.c)
target_include_directories(simulator SYSTEM PRIVATE ${valgrind_INCLUDE_DIRS})
target_compile_definitions(simulator PRIVATE VGA_${arch} VGO_${os} VGP_${arch}_${os}
                           VGPV_${arch}_${os}_vanilla)
target_compile_options(simulator PRIVATE -O2 -fno-sanitize=all -fno-stack-protector -fno-pie)
target_link_options(simulator PRIVATE -fno-sanitize=all -static -nostdlib -u _start
                    LINKER:-Ttext-segment=${valt_load_address})
target_link_libraries(simulator PRIVATE ${valgrind_LDFLAGS} ${valgrind_support})
set_target_properties(simulator PROPERTIES POSITION_INDEPENDENT_CODE OFF
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tsbench)
install(TARGETS simulator DESTINATION lib/tsbench)
