// Turns a row of growing meters into costs for each page. A paragraph's cost is shared among the
// pages that its lines land on, so the pages sum to the total.
#pragma once

#include "base/array.h"

#include <stdint.h>

enum { LEDGER_METER_LIMIT = 32 };

// Zeroed but for `width`, it is ready. Running out of memory sets `failed`, which stays set.
typedef struct {
  size_t width;                        // the number of meters
  uint64_t booked[LEDGER_METER_LIMIT]; // their readings at the last mark
  ARRAY(uint64_t) waiting;             // for each paragraph: lines on no page yet, and their costs
  ARRAY(uint64_t) pages;               // a row of costs for each
  bool failed;
} Ledger;

// Each books what the meters have gained since the last call.
void ledger_paragraph(Ledger *ledger, const uint64_t *readings, uint32_t lines);
void ledger_page(Ledger *ledger, const uint64_t *readings, uint32_t lines);
// Gives all that is left to the last page.
void ledger_close(Ledger *ledger, const uint64_t *readings);

void ledger_free(Ledger *ledger);

static inline size_t ledger_page_count(const Ledger *ledger) {
  return ledger->width ? ledger->pages.count / ledger->width : 0;
}

static inline uint64_t *ledger_row(const Ledger *ledger, size_t page) {
  return ledger->pages.items + page * ledger->width;
}

uint64_t ledger_total(const Ledger *ledger, size_t meter);
