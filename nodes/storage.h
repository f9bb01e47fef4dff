// The choices that decide how nodes are stored.
#pragma once

#include "nodes/layout.h"
#include "nodes/layouts/list.h"

// The built-in layouts. Those that storage_load_layout adds follow from LAYOUT_COUNT.
#define AS_LAYOUT_ID(name) LAYOUT_ID_##name,
typedef enum { LAYOUTS(AS_LAYOUT_ID) LAYOUT_COUNT } LayoutId;

typedef enum { LINKS_OF_LAYOUT, LINKS_SINGLE, LINKS_DOUBLE } Links;
typedef enum { LINK_WIDTH_OF_LAYOUT, LINK_WIDTH_4, LINK_WIDTH_8 } LinkWidth;
typedef enum { FIELDS_OF_LAYOUT, FIELDS_ROWS, FIELDS_SPLIT, FIELDS_COLUMNS } FieldStyle;
typedef enum { ATTRIBUTES_OF_LAYOUT, ATTRIBUTES_LIST, ATTRIBUTES_INTERNED } AttributeStore;
typedef enum { ALIGN_OF_LAYOUT, ALIGN_8, ALIGN_16, ALIGN_32, ALIGN_64 } Alignment;
typedef enum {
  ALLOC_FREELIST,
  ALLOC_ARENA,
  ALLOC_MALLOC,
  ALLOC_SCATTERED,
  ALLOC_SORTED,
  ALLOC_FIRST_FIT,
  ALLOC_COUNT
} Allocator;

enum { MAX_NODE_BYTES = 1024 };

// How often the passes have touched each field, by the kind of its node.
typedef struct {
  uint64_t made[NODE_KIND_COUNT];
  uint64_t reads[NODE_KIND_COUNT][NODE_FIELD_COUNT], writes[NODE_KIND_COUNT][NODE_FIELD_COUNT];
} FieldTally;

typedef struct {
  LayoutId layout;
  Links links;
  uint32_t glyph_bytes; // 0: the layout's
  Allocator allocator;
  LinkWidth link_width;
  FieldStyle fields;
  Alignment alignment;
  AttributeStore attribute_store;
  bool attributes;   // nodes need an attribute link, even in a layout that has none
  bool guarded;      // Lua will hold handles, so the pool must know which nodes are alive
  uint32_t pools;    // so many share what `ulimit -v` allows for nodes; 0 for 1
  FieldTally *tally; // borrowed; NULL but for a run that counts, and is not timed
} Storage;

// Reads and checks a description, which the process then keeps. Not while an engine is being made.
bool storage_load_layout(const char *path, LayoutId *layout, Error *error);
// A built-in name, or the path as it was given.
const char *storage_layout_name(LayoutId layout);
// The same, but good in any folder.
const char *storage_layout_source(LayoutId layout);
const char *storage_layout_text(LayoutId layout);

// With the layout's own choice in place of each that is left to it. `glyph_bytes` is 0 when there
// are no glyph nodes.
Storage storage_in_effect(const Storage *storage);
bool storage_has_glyph_nodes(const Storage *storage);
bool storage_has_back_links(const Storage *storage);
// False, with the reason, for an impossible combination.
bool storage_layout(const Storage *storage, Layout *layout, Error *error);
