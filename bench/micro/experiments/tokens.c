// Macros that take arguments, pass them on and store them, under each way of keeping tokens.
#include "base/random.h"
#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/tex_rig.h"

enum { FEW_MACROS = 10, MANY_MACROS = 4000, QUICK_MACROS = 40, CALLS_PER_RUN = 12000 };

static const uint32_t token_sizes[] = {8, 16, 32, 64, 128};
static const char *const labels[] = {
    [TOKENS_LINKED] = "linked", [TOKENS_SCATTERED] = "scattered", [TOKENS_ARRAY] = "array"};

// A control word holds no digits, so the number is spelt in letters.
static void append_name(Buffer *source, uint32_t number) {
  buffer_append_text(source, "\\macro");
  for (; number; number /= 26) buffer_append_character(source, 'A' + number % 26);
}

static void write_macros(uint32_t count, Buffer *definitions, Buffer *calls) {
  Random random = {1};
  buffer_append_text(definitions, "\\def\\second#1#2{#2}");
  for (uint32_t index = 0; index < count; index++) {
    buffer_append_text(definitions, "\\def");
    append_name(definitions, index);
    buffer_append_text(definitions,
                       "#1#2{\\def\\kept{#1 and #2}"
                       "\\second{a branch that is not taken #1}{\\advanceby\\total#2 }}");
    append_name(calls, random_below(&random, count));
    buffer_format(calls, "{argument}{%u}", 10 + index % 90);
  }
}

// One race, so that every size has its ratio to TeX's own tokens.
static bool race_storages(const Lab *lab, json_t *panel, TexLoop model) {
  Race race = {.laps = CALLS_PER_RUN / model.items, .items_per_lap = model.items};
  TexLoop loops[COUNT_OF(labels) * COUNT_OF(token_sizes) + 1], *loop = loops;
  for (TokenStorage storage = 0; storage < COUNT_OF(labels); storage++) {
    model.tokens = (TokenOptions){storage, sizeof(uint32_t)};
    if (storage == TOKENS_ARRAY) *loop++ = model; // it has no link to make room for
    for (size_t point = 0; point < COUNT_OF(token_sizes) && lab_reaches(lab, point); point++) {
      model.tokens.bytes = token_sizes[point];
      *loop++ = model;
    }
  }
  for (TexLoop *each = loops; each < loop; each++)
    race_enter(&race, (Contender){labels[each->tokens.storage], tex_loop_run, each,
                                  .at = each->tokens.bytes});
  return lab_race(lab, panel, &race);
}

static bool measure(const Lab *lab, uint32_t macros) {
  Buffer title = {0}, definitions = {0}, calls = {0};
  buffer_format(&title, "Expanding calls to %s", format_plural(macros, "macro").text);
  write_macros(macros, &definitions, &calls);
  const bool done =
      title.failed || definitions.failed || calls.failed
          ? error_out_of_memory(lab->error)
          : race_storages(lab, lab_panel(lab, title.bytes, "call", "token bytes"),
                          (TexLoop){lab->job, definitions.bytes, calls.bytes, 1, .items = macros});
  buffer_free(&title);
  buffer_free(&definitions);
  buffer_free(&calls);
  return done;
}

bool experiment_tokens(const Lab *lab) {
  return measure(lab, FEW_MACROS) && measure(lab, lab->is_quick ? QUICK_MACROS : MANY_MACROS);
}
