// A ranked JSON array as a table, described by its columns.
#pragma once

#include "bench/report/document.h"

#include <jansson.h>

// A share and a bar are of the whole; an excerpt is a text that is cut short.
typedef enum {
  SHOW_TEXT,
  SHOW_EXCERPT,
  SHOW_TIME,
  SHOW_SHARE,
  SHOW_BAR,
  SHOW_COUNT,
  SHOW_BYTES
} Showing;

typedef struct {
  const char *title, *key;
  Showing showing;
} ListingColumn;

typedef struct {
  const char *title, *key;  // the key of the array, for the caller
  ListingColumn columns[9]; // up to the first with no title
} Listing;

// Shows the first `top` entries; with none, there is no table.
void present_listing(const Listing *listing, const json_t *entries, size_t top, double whole_ns,
                     Document *document);
