// An engine in the comparison, with its jobs written and tried.
#pragma once

#include "bench/peers/launch.h"
#include "bench/peers/workload.h"

typedef struct {
  const Peer *peer; // NULL for tsbench
  Config config;    // tsbench's knobs; bare LuaTeX takes the same callbacks and plugins
  Buffer label, version;
  Launch launches[PART_COUNT];
  double pages;
} Entrant;

typedef ARRAY(Entrant) Entrants;

// For an entrant with its peer and configuration. Each job runs once, which also fills the
// engine's font caches. The error says what is missing, or what the engine itself said.
bool entrant_prepare(Entrant *entrant, Workload *workload, Error *error);
void entrant_free(Entrant *entrant);
