#include "bench/micro/rigs/tex_rig.h"

#include "base/hash.h"

enum { STATEMENTS_PER_LAP = 100, STATEMENT_LAPS = 500 };

typedef struct {
  const TexLoop *loop;
  Probe *probe;
  const Engine *engine;
  bool has_started;
  Counters before;
} Listener;

// The document's first message starts the clock, and its second, the result, stops it.
static void hear_message(void *context, const char *text, size_t length) {
  Listener *const listener = context;
  Probe *const probe = listener->probe;
  if (!listener->has_started) {
    listener->has_started = true;
    engine_counters(listener->engine, &listener->before);
    probe_start(probe);
    return;
  }
  probe_stop(probe);
  probe->result = hash_bytes(0, text, length);
  Counters after;
  engine_counters(listener->engine, &after);
  // The loop's own \expandafter makes one between two laps.
  const uint64_t push_backs = after.push_backs - listener->before.push_backs - (probe->laps - 1);
  if (listener->loop->reports_push_backs)
    entry_figure(probe->entry, "push_backs",
                 (double)push_backs / probe->laps / listener->loop->items);
}

static bool write_document(const TexLoop *loop, uint32_t laps, Text *text, Error *error) {
  Buffer source = {0};
  buffer_format(&source, "\\countdef\\total=1 \\countdef\\laps=9 \\integerdef\\one=1 %s\\def\\lap{",
                loop->definitions);
  for (uint32_t copy = 0; copy < loop->copies; copy++) buffer_append_text(&source, loop->statement);
  buffer_format(&source,
                "\\advanceby\\laps\\one\\ifnum\\laps<%u \\expandafter\\lap\\fi}"
                "\\message{start}\\lap\\message{\\the\\total}\\bye\n",
                laps);
  const bool done = source.failed ? error_out_of_memory(error)
                                  : text_from_bytes(text, "loop.tex", source.bytes, source.length,
                                                    &(TextOptions){.format = FORMAT_TEX}, error);
  buffer_free(&source);
  return done;
}

bool tex_loop_run(const Contender *contender, Probe *probe, Error *error) {
  const TexLoop *const loop = contender->context;
  const EngineOptions options = {.hsize = DEFAULT_HSIZE, .tokens = loop->tokens};
  Engine *const engine = engine_new(&options, loop->job->fonts, NULL, error);
  Listener listener = {loop, probe, .engine = engine};
  Text text = {0};
  const bool done =
      engine && write_document(loop, probe->laps, &text, error) &&
      engine_run(engine, &text, NULL, &(Output){&listener, .message = hear_message}, error);
  text_free(&text);
  engine_free(engine);
  return done;
}

bool tex_compare_statements(const Lab *lab, const StatementPanel *panel) {
  TexLoop loops[MOST_STATEMENTS];
  Race race = {.laps = STATEMENT_LAPS, .items_per_lap = STATEMENTS_PER_LAP};
  for (size_t index = 0; index < MOST_STATEMENTS && panel->statements[index].label; index++) {
    loops[index] = (TexLoop){lab->job,
                             panel->definitions,
                             panel->statements[index].text,
                             .copies = STATEMENTS_PER_LAP,
                             .items = STATEMENTS_PER_LAP,
                             .reports_push_backs = true};
    race_enter(&race,
               (Contender){panel->statements[index].label, tex_loop_run, .context = &loops[index]});
  }
  return lab_race(lab, lab_panel(lab, panel->title, panel->item, NULL), &race);
}
