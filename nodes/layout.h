// A description with the knobs applied: where each field lies. The accessors consult it; where it
// is a compile-time constant, as in the passes, the compiler folds every question away.
//
// A pool is a set of arrays, and a handle is a position in all of them. The main array has a word
// for each handle, and a node takes as many handles as it has words there. A group of fields that
// is split off, or a column, has an array of its own, with enough bytes for each handle that the
// nodes of its kind cannot overlap.
#pragma once

#include "base/buffer.h"
#include "nodes/schema.h"

typedef enum { COMPONENTS_NESTED, COMPONENTS_FLAT, COMPONENTS_NONE } ComponentStyle;

enum {
  MAIN_ARRAY = 0,
  MAX_ARRAYS = 1 + NODE_FIELD_COUNT + NODE_KIND_COUNT,
  MAX_PARTS = 16, // enough for a box in columns
};

typedef struct {
  uint16_t array, offset;
  uint16_t bytes; // 0 for a field that the layout lacks
} Location;

typedef struct {
  uint16_t words; // the handles that it takes, with what alignment adds but without a run's cells
  // Its words in the main array, of which those before `own_word` hold only the fields of `every`.
  uint16_t own_word, end_word;
  uint16_t bytes; // in all arrays
  // What it has in other arrays, but for the fields of `every`.
  uint16_t part_count;
  Location parts[MAX_PARTS];
} KindLayout;

// Nothing but numbers, and no padding: it is compared and hashed as bytes, and given to the
// compiler as a list of them.
typedef struct {
  uint16_t link_bytes;
  uint16_t allocator; // ALLOC_FREELIST also for those that only order its lists
  uint16_t align_words;
  uint16_t fewest_words; // a free block must have room for `next`
  uint16_t in_columns;
  uint16_t double_links;
  uint16_t has_side_array; // a byte for each handle says where live nodes start
  uint16_t has_local_par;
  uint16_t holds_runs;
  uint16_t components; // a ComponentStyle: what a ligature keeps of its letters
  // LuaMetaTeX's rules for attribute lists: the cached list holds a reference, survives a group
  // and an assignment of the same value, and no list is changed in place.
  uint16_t keeps_attribute_cache;
  uint16_t interns_attributes;
  uint16_t array_count;
  uint16_t strides[MAX_ARRAYS]; // bytes for each handle
  Location fields[NODE_FIELD_COUNT];
  KindLayout kinds[NODE_KIND_COUNT];
} Layout;

// Appends the C that makes it the layout of a variant: `#define VARIANT_NUMBERS {...}`.
void layout_append_definition(const Layout *layout, Buffer *source);
