file(GLOB scripts CONFIGURE_DEPENDS lua/*.lua)
tsbench_data(micro ${scripts})

# The loops of `walk` are compiled for each layout and kind of links, as the passes are.
file(STRINGS ${PROJECT_SOURCE_DIR}/nodes/layouts/list.h layouts REGEX "X\\(")
string(REGEX MATCHALL "X\\([a-z_0-9]+\\)" layouts "${layouts}")
list(TRANSFORM layouts REPLACE "X\\((.*)\\)" "\\1")
foreach(layout ${layouts})
  foreach(double 0 1)
    set(name ring_loops_${layout}_${double})
    file(CONFIGURE OUTPUT ${name}.c CONTENT "#define VARIANT_NAME ${name}
#define VARIANT_LAYOUT layout_${layout}
#define VARIANT_DOUBLE_LINKS ${double}
#define VARIANT_ALLOCATOR ALLOC_FREELIST
#include \"bench/micro/rigs/ring_loops.h\"\n")
    target_sources(tsbench_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  endforeach()
endforeach()
