#include "bench/measure/ledger.h"

#include <stdlib.h>
#include <string.h>

static void add_gains(Ledger *ledger, const uint64_t *readings, uint64_t *costs) {
  for (size_t meter = 0; meter < ledger->width; meter++) {
    if (readings[meter] < ledger->booked[meter]) continue; // a scaled count can step back
    costs[meter] += readings[meter] - ledger->booked[meter];
    ledger->booked[meter] = readings[meter];
  }
}

void ledger_paragraph(Ledger *ledger, const uint64_t *readings, uint32_t lines) {
  const size_t length = 1 + ledger->width;
  ledger->failed |= !ARRAY_RESERVE(&ledger->waiting, ledger->waiting.count + length);
  if (ledger->failed) return;
  uint64_t *const entry = ledger->waiting.items + ledger->waiting.count;
  ledger->waiting.count += length;
  memset(entry, 0, length * sizeof *entry);
  entry[0] = lines;
  add_gains(ledger, readings, entry + 1);
}

// Moves the costs of the oldest waiting lines to a page.
static void take_lines(Ledger *ledger, uint64_t lines, uint64_t *page) {
  const size_t length = 1 + ledger->width;
  size_t first = 0;
  for (; lines && first < ledger->waiting.count; first += length) {
    uint64_t *const entry = ledger->waiting.items + first;
    const uint64_t held = entry[0], taken = lines < held ? lines : held;
    for (size_t meter = 0; meter < ledger->width; meter++) {
      const uint64_t cost = entry[1 + meter];
      const uint64_t share =
          taken == held ? cost : cost / held * taken + cost % held * taken / held;
      page[meter] += share;
      entry[1 + meter] -= share;
    }
    lines -= taken;
    entry[0] -= taken;
    if (entry[0]) break;
  }
  if (!first) return;
  ledger->waiting.count -= first;
  memmove(ledger->waiting.items, ledger->waiting.items + first,
          ledger->waiting.count * sizeof *ledger->waiting.items);
}

void ledger_page(Ledger *ledger, const uint64_t *readings, uint32_t lines) {
  ledger->failed |= !ARRAY_RESERVE(&ledger->pages, ledger->pages.count + ledger->width);
  if (ledger->failed) return;
  uint64_t *const page = ledger->pages.items + ledger->pages.count;
  ledger->pages.count += ledger->width;
  memset(page, 0, ledger->width * sizeof *page);
  add_gains(ledger, readings, page);
  take_lines(ledger, lines, page);
}

void ledger_close(Ledger *ledger, const uint64_t *readings) {
  if (ledger->failed || !ledger->pages.count) return;
  uint64_t *const page = ledger_row(ledger, ledger_page_count(ledger) - 1);
  add_gains(ledger, readings, page);
  take_lines(ledger, UINT64_MAX, page);
}

void ledger_free(Ledger *ledger) {
  free(ledger->waiting.items);
  free(ledger->pages.items);
  *ledger = (Ledger){0};
}

uint64_t ledger_total(const Ledger *ledger, size_t meter) {
  uint64_t total = 0;
  for (size_t page = 0; page < ledger_page_count(ledger); page++)
    total += ledger_row(ledger, page)[meter];
  return total;
}
