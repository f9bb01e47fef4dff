file(GLOB scripts CONFIGURE_DEPENDS lua/*.lua)
tsbench_data(micro ${scripts})

# The loops of `walk` are compiled for each layout and kind of links, as the passes are.
add_library(tsbench_ring_loops OBJECT)
file(STRINGS ${PROJECT_SOURCE_DIR}/nodes/layouts/list.h layouts REGEX "X\\(")
string(REGEX MATCHALL "X\\([a-z_0-9]+\\)" layouts "${layouts}")
list(TRANSFORM layouts REPLACE "X\\((.*)\\)" "\\1")
foreach(layout ${layouts})
  foreach(double 0 1)
    set(name ring_loops_${layout}_${double})
    tsbench_variant_header(tsbench_ring_loops ${layout}_${double}_freelist)
    file(CONFIGURE OUTPUT ${name}.c CONTENT "#define VARIANT_NAME ${name}
#include \"${layout}_${double}_freelist.h\"
#include \"bench/micro/rigs/ring_loops.h\"\n")
    target_sources(tsbench_ring_loops PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  endforeach()
endforeach()
target_sources(tsbench_bench PRIVATE $<TARGET_OBJECTS:tsbench_ring_loops>)
