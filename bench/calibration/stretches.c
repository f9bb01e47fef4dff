#include "bench/calibration/stretches.h"

#include "base/strings.h"
#include "bench/probed/profile/native.h"
#include "bench/probed/session.h"
#include "bench/report/memory.h"

#include <stdlib.h>

// The innermost of these functions of LuaTeX's decides. A page is freed as the output routine's
// group ends.
static const struct {
  const char *name, *functions;
} stretches[STRETCH_COUNT] = {
    [STRETCH_READING] = {"reading and making nodes", ""},
    [STRETCH_HYPHENATING] = {"hyphenating", " new_hyphenation hnj_hyphenation "},
    [STRETCH_PAIRS] = {"ligatures and kerns", " new_ligkern handle_ligaturing handle_kerning "},
    [STRETCH_LUA] = {"Lua's filters", " lua_node_filter lua_hpack_filter lua_vpack_filter "},
    [STRETCH_BREAKING] = {"breaking lines", " line_break ext_do_line_break "},
    [STRETCH_PACKING] = {"cutting and packing lines", " ext_post_line_break "},
    [STRETCH_PAGES] = {"building and freeing pages",
                       " build_page fire_up resume_after_output unsave "},
};

const char *stretch_name(Stretch stretch) {
  return stretches[stretch].name;
}

Stretch stretch_of_phase(Phase phase) {
  switch (phase) {
  case PHASE_HYPHENATE: return STRETCH_HYPHENATING;
  case PHASE_LIGATURE:
  case PHASE_KERN:
  case PHASE_SHAPE: return STRETCH_PAIRS;
  case PHASE_SPACING:
  case PHASE_LUA: return STRETCH_LUA;
  case PHASE_BREAK: return STRETCH_BREAKING;
  case PHASE_PACK: return STRETCH_PACKING;
  case PHASE_PAGE:
  case PHASE_OUTPUT:
  case PHASE_FREE: return STRETCH_PAGES;
  default: return STRETCH_READING;
  }
}

typedef struct {
  StretchProbe *probe;
  Trace *trace;
  Native native;
  bool is_in_text;
} ProbedRun;

static void *begin(void *probe, Trace *trace) {
  ProbedRun *const run = result_allocate(1, sizeof *run);
  *run = (ProbedRun){.probe = probe, .trace = trace};
  native_init(&run->native, trace);
  return run;
}

static Stretch stretch_of_sample(const ProbedRun *run) {
  for (size_t index = run->native.stack.count; index-- > 0;)
    for (Stretch stretch = 0; stretch < STRETCH_COUNT; stretch++)
      if (is_among(trace_text(run->trace, run->native.stack.items[index]),
                   stretches[stretch].functions))
        return stretch;
  return STRETCH_READING;
}

static void take_sample(ProbedRun *run, const SampleRecord *sample) {
  native_take_sample(&run->native, run->trace, sample);
  const Stretch stretch = stretch_of_sample(run);
  // Start-up reads too, and ends groups, but has no paragraph.
  run->is_in_text |= stretch != STRETCH_READING && stretch != STRETCH_PAGES;
  if (!run->is_in_text || run->native.phase.kind == WORK_OVERHEAD) return;
  run->probe->ns[stretch] += (double)sample->ns;
  run->probe->samples++;
}

static void take(void *context, RecordKind kind, const void *body, size_t bytes) {
  (void)bytes;
  ProbedRun *const run = context;
  if (kind == RECORD_OBJECT) native_take_code(&run->native, run->trace, kind, body);
  if (kind == RECORD_SAMPLE) take_sample(run, body);
}

static json_t *end(void *context) {
  ProbedRun *const run = context;
  buffer_clear(&run->probe->engine);
  buffer_append_text(&run->probe->engine, trace_text(run->trace, trace_engine(run->trace)));
  native_free(&run->native);
  free(run);
  return json_null();
}

bool stretch_probe_open(StretchProbe *probe, const LuatexJob *job, Error *error) {
  *probe = (StretchProbe){0};
  return target_open_job(&probe->target, job, error);
}

bool stretch_probe_run(void *context, double *ns, Error *error) {
  StretchProbe *const probe = context;
  const RunListener listener = {probe, .begin = begin, .take = take, .end = end};
  const SessionOptions options = {"Probing", DEFAULT_STALL_SECONDS};
  Outcome outcome;
  const bool done = session_run(&probe->target, &listener, &options, &outcome, error) &&
                    (!outcome.failure.length || error_set(error, "%s", outcome.failure.bytes));
  outcome_free(&outcome);
  *ns = 1;
  return done;
}

void stretch_probe_close(StretchProbe *probe) {
  target_close(&probe->target);
  buffer_free(&probe->engine);
}
