// A layout is a table of facts about one engine's nodes. The accessors consult it; where it is a
// compile-time constant, as in the passes, the compiler folds every question away.
#pragma once

#include "nodes/types.h"

typedef enum { COMPONENTS_NESTED, COMPONENTS_FLAT, COMPONENTS_NONE } ComponentStyle;

typedef struct {
  const char *name;
  // By node type. A type that is left out takes what its fields need.
  uint16_t bytes[NODE_TYPE_COUNT];
  // The sizes include a back link and an attribute link. Elsewhere, either costs a node a word.
  bool has_link_word;
  bool double_links;
  bool has_side_array; // a byte for each word says where live nodes start
  bool has_local_par;
  bool shares_glue_specs;
  bool has_compact_discs; // room for the pre-break list alone; the rest goes in a record
  bool holds_runs;
  ComponentStyle components; // what a ligature keeps of its letters
  // LuaMetaTeX's rules for attribute lists: the cached list holds a reference, survives a group
  // and an assignment of the same value, and no list is changed in place.
  bool keeps_attribute_cache;
} Layout;
