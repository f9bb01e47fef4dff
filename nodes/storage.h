// The choices that decide how nodes are stored.
#pragma once

#include "base/error.h"
#include "nodes/layouts/list.h"

#include <stdint.h>

#define AS_LAYOUT_ID(name) LAYOUT_ID_##name,
typedef enum { LAYOUTS(AS_LAYOUT_ID) LAYOUT_COUNT } LayoutId;

typedef enum { LINKS_OF_LAYOUT, LINKS_SINGLE, LINKS_DOUBLE } Links;
typedef enum { ALLOC_FREELIST, ALLOC_ARENA, ALLOC_MALLOC, ALLOC_SCATTERED } Allocator;

enum { MAX_GLYPH_BYTES = 1024 };

typedef struct {
  LayoutId layout;
  Links links;
  uint32_t glyph_bytes; // 0: the layout's
  Allocator allocator;
  bool attributes; // nodes need an attribute link, even in a layout that has none
  bool guarded;    // Lua will hold handles, so the pool must know which nodes are alive
} Storage;

const char *storage_layout_name(LayoutId layout);
bool storage_has_glyph_nodes(const Storage *storage);
bool storage_has_back_links(const Storage *storage);
// The size that a glyph node gets; 0 when there are none.
uint32_t storage_glyph_bytes(const Storage *storage);
// False, with the reason, for an impossible combination.
bool storage_check(const Storage *storage, Error *error);
