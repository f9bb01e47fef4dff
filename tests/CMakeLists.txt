pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Compiling every variant that the tests ask for would take minutes. cli/layouts compiles some.
set(variants TSBENCH_VARIANTS=generic)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  if(name STREQUAL threads) # ThreadSanitizer's build makes only this, and only the engine for it
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} tsbench_engine PkgConfig::cmocka)
  else()
    add_executable(test_${name} ${source} ${support})
    target_link_libraries(test_${name} tsbench_bench PkgConfig::cmocka)
  endif()
  add_test(NAME unit/${name} COMMAND bash tests/run-unit $<TARGET_FILE:test_${name}>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(unit/${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT ${variants})
endforeach()

foreach(function malloc calloc realloc reallocarray aligned_alloc strdup vasprintf mmap
                 result_allocate)
  target_link_options(test_allocation PRIVATE LINKER:--wrap=${function})
endforeach()

# tsbench on a make-believe kernel, for cli/counters.
add_executable(tsbench_mock_kernel ${PROJECT_SOURCE_DIR}/bench/main.c mocks/kernel.c)
target_link_libraries(tsbench_mock_kernel tsbench_bench)
foreach(function syscall read close fopen glob sched_getaffinity sched_setaffinity)
  target_link_options(tsbench_mock_kernel PRIVATE LINKER:--wrap=${function})
endforeach()

if(TARGET simulator)
  add_executable(walker mocks/walker.c) # for cli/simulator
endif()

file(GLOB command_tests CONFIGURE_DEPENDS cli/*.sh)
if(TSBENCH_SANITIZE) # Valgrind cannot run such a program
  list(FILTER command_tests EXCLUDE REGEX "/(simulation|simulator|counters_simulated|like_simulated|micro_instructions)\\.sh$")
endif()
foreach(script ${command_tests})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli/${name} COMMAND bash ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(cli/${name} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "TSBENCH=${PROJECT_BINARY_DIR}/tsbench;${variants}")
endforeach()
