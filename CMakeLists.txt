cmake_minimum_required(VERSION 3.18)
project(tsbench VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

option(TSBENCH_TESTS "Build the tests" OFF)
option(TSBENCH_WERROR "Treat warnings as errors" OFF)
option(TSBENCH_SANITIZE "Build with ASan and UBSan" OFF)
option(TSBENCH_SPECIALISE "Compile the passes once per storage variant; OFF builds faster" ON)

add_compile_definitions(_GNU_SOURCE TSBENCH_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wvla -Wundef -Wwrite-strings $<$<BOOL:${TSBENCH_WERROR}>:-Werror>)
if(TSBENCH_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)

find_package(PkgConfig REQUIRED)
include(GNUInstallDirs)
include(cmake/helpers.cmake)

add_custom_target(product) # everything but the tests
foreach(folder base nodes engine lua bench bench/peers corpora packaging)
  add_subdirectory(${folder})
  tsbench_depend_on_folder(product ${folder})
endforeach()
if(TSBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
