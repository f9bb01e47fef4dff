#include "bench/probed/profile/tally.h"

#include "bench/report/memory.h"

#include <stdlib.h>

uint32_t tally_index(Tally *tally, Subject subject, PackageId package) {
  const uint64_t key = hash_bytes(0, &subject, sizeof subject);
  const uint32_t known = map_get(&tally->by_subject, key);
  if (known) return known - 1;
  result_require(ARRAY_PUSH(&tally->entries, (TallyEntry){subject, .package = package}) &&
                 map_set(&tally->by_subject, key, (uint32_t)tally->entries.count));
  return (uint32_t)tally->entries.count - 1;
}

TallyEntry *tally_entry(Tally *tally, Subject subject, PackageId package) {
  const uint32_t index = tally_index(tally, subject, package);
  return &tally->entries.items[index];
}

void tally_add_total(TallyEntry *entry, uint64_t sample, uint64_t ns) {
  if (entry->last_sample != sample) entry->total_ns += ns;
  entry->last_sample = sample;
}

void tally_free(Tally *tally) {
  free(tally->entries.items);
  map_free(&tally->by_subject);
}
