// The stretches of work that can be told apart both in the model and, by the probe, in LuaTeX.
#pragma once

#include "bench/luatex/job.h"
#include "bench/probed/target.h"

typedef enum {
  STRETCH_READING,
  STRETCH_HYPHENATING,
  STRETCH_PAIRS,
  STRETCH_LUA,
  STRETCH_BREAKING,
  STRETCH_PACKING,
  STRETCH_PAGES,
  STRETCH_COUNT
} Stretch;

const char *stretch_name(Stretch stretch);
Stretch stretch_of_phase(Phase phase);

typedef struct {
  Target target;
  Buffer engine;            // its name and version
  double ns[STRETCH_COUNT]; // over all runs
  size_t samples;
} StretchProbe;

// The caller ends the probe with stretch_probe_close, also after a failure.
bool stretch_probe_open(StretchProbe *probe, const LuatexJob *job, Error *error);
// A Variant's `run`: adds the samples of one more run. It gives no time.
bool stretch_probe_run(void *probe, double *ns, Error *error);
void stretch_probe_close(StretchProbe *probe);
