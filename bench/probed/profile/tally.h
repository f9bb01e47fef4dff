// Time, summed for each of some things that have a name and a place. A zeroed tally is empty.
#pragma once

#include "bench/probed/trace.h"

typedef struct {
  Name name;
  FileId file;
  uint32_t line;
} Subject;

typedef struct {
  Subject subject;
  PackageId package;
  uint64_t self_ns, total_ns; // the latter with what it calls
  uint64_t count;       // of a font, its loads; of a phase, the time that no package asked for
  uint64_t last_sample; // so that a recursive call counts once
} TallyEntry;

typedef struct {
  ARRAY(TallyEntry) entries;
  Map by_subject;
} Tally;

// Finds or adds the entry, which keeps the package that it first had. Returns its index.
uint32_t tally_index(Tally *tally, Subject subject, PackageId package);
// Valid until the next is added.
TallyEntry *tally_entry(Tally *tally, Subject subject, PackageId package);
// `sample` counts from 1.
void tally_add_total(TallyEntry *entry, uint64_t sample, uint64_t ns);
void tally_free(Tally *tally);
