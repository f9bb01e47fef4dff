find_package(Threads REQUIRED)
tsbench_library(tsbench_engine USES tsbench_nodes Threads::Threads ${CMAKE_DL_LIBS}
                EXCLUDE "/engine/passes/"
                PACKAGES harfbuzz harfbuzz-subset freetype2 fontconfig fribidi libisal)
# ICU is loaded only for the texts that need it, so the build takes just its headers.
pkg_check_modules(icu REQUIRED icu-uc)
target_include_directories(tsbench_engine SYSTEM PRIVATE ${icu_INCLUDE_DIRS})

find_program(LUA NAMES lua5.4 lua54 lua REQUIRED)
set(rules ${PROJECT_BINARY_DIR}/generated/japanese-rules.inc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${rules} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/japanese
                   COMMAND ${LUA} compile-rules.lua japanese-rules.tsv ${rules}
                   DEPENDS japanese/compile-rules.lua japanese/japanese-rules.tsv)
target_sources(tsbench_engine PRIVATE ${rules})
tsbench_data(callbacks japanese/japanese-rules.tsv)

include(passes/variants.cmake)

# Each stage alone, so that editors and clang-tidy know how to read it.
file(GLOB_RECURSE stages CONFIGURE_DEPENDS passes/*.c)
list(FILTER stages EXCLUDE REGEX "/variant\\.c$")
add_library(stages_alone OBJECT EXCLUDE_FROM_ALL ${stages})
