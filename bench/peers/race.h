// Times the entrants in shuffled rounds, and reports them. docs/peers.md has the result's keys.
#pragma once

#include "bench/peers/entrant.h"
#include "bench/report/result.h"

// tsbench's entrants stand first.
bool race_run(const Arguments *arguments, Entrants *entrants, const Workload *workload,
              json_t *result, Error *error);
void race_present(const json_t *result, Document *document);
