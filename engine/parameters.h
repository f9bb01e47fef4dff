// TeX's parameters, under TeX's names, with the values of the default page.
#pragma once

#include "nodes/glue.h"

// X(name, default)
#define INTEGER_PARAMETERS(X)                                                                      \
  X(pretolerance, 100)                                                                             \
  X(tolerance, 200)                                                                                \
  X(linepenalty, 10)                                                                               \
  X(hyphenpenalty, 50)                                                                             \
  X(exhyphenpenalty, 50)                                                                           \
  X(clubpenalty, 150)                                                                              \
  X(widowpenalty, 150)                                                                             \
  X(brokenpenalty, 100)                                                                            \
  X(interlinepenalty, 0)                                                                           \
  X(doublehyphendemerits, 10000)                                                                   \
  X(finalhyphendemerits, 5000)                                                                     \
  X(adjdemerits, 10000)                                                                            \
  X(looseness, 0)                                                                                  \
  X(hangafter, 1)                                                                                  \
  X(hbadness, 10000)                                                                               \
  X(language, 0)                                                                                   \
  X(lefthyphenmin, 2)                                                                              \
  X(righthyphenmin, 3)                                                                             \
  X(uchyph, 1)                                                                                     \
  X(outputpenalty, 0)

#define DIMENSION_PARAMETERS(X)                                                                    \
  X(hsize, 400 * POINT)                                                                            \
  X(vsize, 668 * POINT)                                                                            \
  X(maxdepth, 4 * POINT)                                                                           \
  X(parindent, 10 * POINT)                                                                         \
  X(hangindent, 0)                                                                                 \
  X(emergencystretch, 30 * POINT)                                                                  \
  X(lineskiplimit, 0)                                                                              \
  X(hfuzz, MAX_DIMENSION)

// X(name, the fields of its GlueSpec)
#define GLUE_PARAMETERS(X)                                                                         \
  X(baselineskip, .width = 14 * POINT)                                                             \
  X(lineskip, .width = POINT)                                                                      \
  X(parskip, .width = 0)                                                                           \
  X(topskip, .width = 10 * POINT)                                                                  \
  X(leftskip, .width = 0)                                                                          \
  X(rightskip, .width = 0)                                                                         \
  X(parfillskip, .stretch = POINT, .stretch_order = ORDER_FIL)

// One line of a \parshape.
typedef struct {
  scaled indent, width;
} LineShape;

#define AS_INTEGER(name, value) int32_t name;
#define AS_GLUE(name, ...) GlueSource name;

// Change glue with glue_source_set. To vary a copy, clear each source's `shared` first, and set
// each to nothing afterwards.
typedef struct {
  INTEGER_PARAMETERS(AS_INTEGER)
  DIMENSION_PARAMETERS(AS_INTEGER)
  GLUE_PARAMETERS(AS_GLUE)
  const LineShape *shape; // for tex.linebreak; its last line repeats
  int32_t shape_lines;
} Parameters;
