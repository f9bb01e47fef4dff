# Compiles the passes for the standard variants, and once more for none in particular. It also
# prepares the source from which engine/variants.c compiles any other variant when it is asked for.
set(variants ${TSBENCH_SPECIALISE_ONLY})
if(TSBENCH_SPECIALISE)
  # Each built-in layout under each allocator, and the steps of `explain`.
  set(variants luatex_0_freelist luametatex_0_freelist tex_1_freelist tex_0_freelist_attributes
               runs_0_freelist_attributes tex_0_firstfit luatex_1_firstfit)
  foreach(allocator freelist arena malloc)
    foreach(layout luatex_1 luametatex_1 tex_0 runs_0)
      list(APPEND variants ${layout}_${allocator})
    endforeach()
  endforeach()
endif()

set(generated ${PROJECT_BINARY_DIR}/generated)
set(declarations "")
set(rows "")
foreach(variant generic ${variants})
  add_library(passes_${variant} OBJECT passes/variant.c)
  target_compile_definitions(passes_${variant} PRIVATE VARIANT_NAME=variant_${variant})
  target_sources(tsbench_engine PRIVATE $<TARGET_OBJECTS:passes_${variant}>)
endforeach()
# Nothing folds in the generic copy, so inlining everything would only make it slow to compile.
target_compile_definitions(passes_generic PRIVATE TALLY_FIELDS always_inline=unused)
foreach(variant ${variants})
  tsbench_variant_header(passes_${variant} ${variant})
  target_compile_options(passes_${variant} PRIVATE -include ${variant}.h)
  string(APPEND declarations "extern const Variant variant_${variant};\n")
  string(APPEND rows "&variant_${variant}, ")
endforeach()

# The same compiler and options as above. Calls into the program take no detour through a stub.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(options UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
list(APPEND options ${TSBENCH_SANITIZE_OPTIONS} -std=gnu11 -fPIC)
get_filename_component(compiler ${CMAKE_C_COMPILER} NAME)
set(words ${compiler} ${options} -fno-plt -w -pipe -shared -xc -)
list(FILTER words EXCLUDE REGEX "^-f[a-z]+-prefix-map=")
list(TRANSFORM words REPLACE "([\\\"])" "\\\\\\1")
list(JOIN words "\", \"" words)
if(TSBENCH_SPECIALISE)
  set(compiles true)
else()
  set(compiles false)
endif()
file(CONFIGURE OUTPUT ${generated}/variants.inc @ONLY CONTENT "@declarations@\
static const Variant *const built_variants[] = {@rows@NULL};
static const char *const compiler_words[] = {\"@words@\"};
#define COMPILES_VARIANTS @compiles@\n")

# The generic object is rebuilt whenever a file that the passes include has changed.
get_directory_property(definitions COMPILE_DEFINITIONS)
list(TRANSFORM definitions PREPEND -D)
add_custom_command(
  OUTPUT ${generated}/variant.i ${generated}/variant_hash.inc ${generated}/variant_imports.list
  WORKING_DIRECTORY ${generated} VERBATIM
  COMMAND ${CMAKE_C_COMPILER} ${options} ${definitions} -I${PROJECT_SOURCE_DIR} -I${generated}
          -DVARIANT_NAME=variant_compiled -DVARIANT_LAYOUT=VARIANT_NUMBERS
          -E -P ${CMAKE_CURRENT_SOURCE_DIR}/passes/variant.c -o variant.i
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJECT=$<TARGET_OBJECTS:passes_generic>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/passes/variant_facts.cmake
  DEPENDS passes_generic $<TARGET_OBJECTS:passes_generic> passes/variant_facts.cmake
          ${generated}/variants.inc)
target_sources(tsbench_engine PRIVATE ${generated}/variant_hash.inc)
set_source_files_properties(variants.c PROPERTIES OBJECT_DEPENDS ${generated}/variant.i
                            COMPILE_DEFINITIONS VARIANT_SOURCE_PATH="${generated}/variant.i")

# A program exports just what a variant calls, so that no other name can capture a library's.
set_target_properties(tsbench_base tsbench_nodes tsbench_engine
                      PROPERTIES C_VISIBILITY_PRESET protected)
target_link_options(tsbench_engine INTERFACE
                    $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,LINKER:--dynamic-list=${generated}/variant_imports.list,LINKER:--exclude-libs=ALL>)
