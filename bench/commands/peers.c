#include "base/interrupt.h"
#include "base/progress.h"
#include "bench/cli/comparison.h"
#include "bench/peers/race.h"

#include <stdlib.h>
#include <string.h>

enum { OWN_PEERS };

typedef uint32_t PeerSet; // a bit for each row of `peers`

static bool refuse_peer(const char *name, size_t length, Error *error) {
  Buffer names = {0};
  for (const Peer *peer = peers; peer->name; peer++) buffer_format(&names, "%s, ", peer->name);
  error_set(error, "unknown value '%.*s' for --peers; the values are %sall", (int)length, name,
            buffer_text(&names));
  buffer_free(&names);
  return false;
}

static bool is_word(const char *word, const char *text, size_t length) {
  char item[64];
  return snprintf(item, sizeof item, "%.*s", (int)length, text) < (int)sizeof item &&
         option_spells(item, word);
}

// With no list, or "all", the peers whose jobs are for this script; with plugins, the one that
// loads them.
static bool choose_peers(const Arguments *arguments, const Workload *workload, PeerSet *chosen,
                         Error *error) {
  const char *const list = arguments->own[OWN_PEERS].text;
  const bool bare_only = !list && arguments->plugins.count;
  for (const char *name = list ? list : "all";; name++) {
    const size_t length = strcspn(name, ",");
    PeerSet named = 0;
    for (const Peer *peer = peers; peer->name; peer++) {
      const bool fits = peer->scripts & (workload->is_cjk ? SETS_CJK : SETS_WESTERN) &&
                        !(bare_only && peer->command);
      if (is_word(peer->name, name, length) || (fits && is_word("all", name, length)))
        named |= 1U << (peer - peers);
    }
    if (!named) return refuse_peer(name, length, error);
    *chosen |= named;
    name += length;
    if (!*name) return true;
  }
}

static bool keep_possible(const Job *job, ConfigList *configs, Error *error) {
  size_t kept = 0;
  for (size_t index = 0; index < configs->count; index++) {
    if (job_check_config(job, &configs->items[index], error))
      configs->items[kept++] = configs->items[index];
    else if (configs->count > 1)
      fprintf(stderr, "tsbench: skipped a configuration: %s\n", error->message);
  }
  configs->count = kept;
  return kept > 0;
}

// With no knob but the back end: the fastest layout, TeX's way, and LuaTeX's, which alone is
// needed for plugins.
static bool choose_configs(const Arguments *arguments, const Workload *workload,
                           ConfigList *configs, Error *error) {
  const Job *const job = workload->job;
  for (KnobId knob = 0; knob < KNOB_COUNT; knob++)
    if (knob != KNOB_BACKEND && arguments->knob_lists[knob].count)
      return comparison_list(arguments, job, configs, error) && keep_possible(job, configs, error);
  Config luatex = arguments->config, tex = config_of_tex();
  tex.values[KNOB_BACKEND] = luatex.values[KNOB_BACKEND];
  Config fastest = tex;
  fastest.values[KNOB_LAYOUT] = LAYOUT_ID_runs;
  if (workload->is_cjk) luatex.values[KNOB_CALLBACKS] = CALLBACKS_SPACING;
  const bool done = luatex.plugins || (ARRAY_PUSH(configs, fastest) && ARRAY_PUSH(configs, tex));
  return (done && ARRAY_PUSH(configs, luatex)) || error_out_of_memory(error);
}

static bool enter(Entrants *entrants, Entrant *entrant, Error *error) {
  if (!entrant->label.failed && ARRAY_PUSH(entrants, *entrant)) return true;
  entrant_free(entrant);
  return error_out_of_memory(error);
}

// Once for each set of Lua code among the configurations. It cannot space CJK text with none.
static bool enter_bare_luatex(Entrants *entrants, const Peer *peer, const ConfigList *configs,
                              bool is_cjk, Error *error) {
  const size_t first = entrants->count;
  for (size_t index = 0; index < configs->count; index++) {
    Entrant entrant = {.peer = peer, .config = configs->items[index]};
    uint32_t *const callbacks = &entrant.config.values[KNOB_CALLBACKS];
    if (is_cjk && *callbacks < CALLBACKS_SPACING) *callbacks = CALLBACKS_SPACING;
    const uint32_t api = entrant.config.values[KNOB_LUA_API];
    buffer_append_text(&entrant.label, peer->label);
    if (*callbacks != CALLBACKS_NONE)
      buffer_format(&entrant.label, " %s", knobs[KNOB_CALLBACKS].option.choices[*callbacks]);
    if (*callbacks != CALLBACKS_NONE && api != knobs[KNOB_LUA_API].option.preset)
      buffer_format(&entrant.label, " %s", knobs[KNOB_LUA_API].option.choices[api]);
    if (entrant.config.plugins) buffer_append_text(&entrant.label, " +plugin");
    bool is_new = true;
    for (size_t known = first; known < entrants->count; known++)
      is_new &= strcmp(entrants->items[known].label.bytes, buffer_text(&entrant.label)) != 0;
    if (!is_new)
      entrant_free(&entrant);
    else if (!enter(entrants, &entrant, error))
      return false;
  }
  return true;
}

static bool enter_all(const Arguments *arguments, Entrants *entrants, const Workload *workload,
                      Error *error) {
  ConfigList configs = {0};
  PeerSet chosen = 0;
  bool done = choose_peers(arguments, workload, &chosen, error) &&
              choose_configs(arguments, workload, &configs, error);
  for (size_t index = 0; done && index < configs.count; index++) {
    Entrant entrant = {.config = configs.items[index]};
    Buffer knob_label = {0};
    Config shown = entrant.config;
    shown.values[KNOB_BACKEND] = BACKEND_NONE; // the report says it once
    config_label(&shown, &configs, &knob_label);
    buffer_format(&entrant.label, "tsbench %s", buffer_text(&knob_label));
    buffer_free(&knob_label);
    done = enter(entrants, &entrant, error);
  }
  for (const Peer *peer = peers; done && peer->name; peer++) {
    if (!(chosen >> (peer - peers) & 1)) continue;
    if (peer->command) {
      Entrant entrant = {.peer = peer};
      buffer_append_text(&entrant.label, peer->label);
      done = enter(entrants, &entrant, error);
    } else {
      done = enter_bare_luatex(entrants, peer, &configs, workload->is_cjk, error);
    }
  }
  free(configs.items);
  return done;
}

// A peer that cannot run is left out, with its reason. tsbench's own failure is an error.
static bool prepare_all(Entrants *entrants, Workload *workload, json_t *result, Error *error) {
  Progress progress;
  progress_start(&progress, "Trying each engine");
  interrupt_catch();
  bool done = true;
  for (size_t index = 0; done && index < entrants->count;) {
    progress_update(&progress, (double)index / (double)entrants->count);
    Entrant *const entrant = &entrants->items[index];
    const bool is_ready = entrant_prepare(entrant, workload, error);
    done = interrupt_is_pending() ? error_set(error, "interrupted") : is_ready || entrant->peer;
    if (is_ready || !done) {
      index++;
      continue;
    }
    json_append_at(result, "skipped",
                   json_pack("{so so}", "label", json_text(entrant->label.bytes), "reason",
                             json_text(error->message)));
    entrant_free(entrant);
    memmove(entrant, entrant + 1, (--entrants->count - index) * sizeof *entrant);
  }
  progress_end(&progress);
  return done;
}

static bool compare_engines(const Arguments *arguments, const Job *job, json_t *result,
                            Error *error) {
  const bool writes_pdf = arguments->config.values[KNOB_BACKEND] == BACKEND_PDF;
  Workload workload;
  Entrants entrants = {0};
  json_append_at(result, "texts", result_describe_text(job));
  json_object_set_new(result, "pdf", json_boolean(writes_pdf));
  json_object_set_new(result, "skipped", json_array());
  const bool done = workload_open(&workload, job, writes_pdf, error) &&
                    enter_all(arguments, &entrants, &workload, error) &&
                    prepare_all(&entrants, &workload, result, error) &&
                    race_run(arguments, &entrants, &workload, result, error);
  for (size_t index = 0; index < entrants.count; index++) entrant_free(&entrants.items[index]);
  free(entrants.items);
  return done;
}

static Status run(const Arguments *arguments, Error *error) {
  if (arguments->knob_lists[KNOB_BACKEND].count > 1)
    return status_of(error_set(error, "peers takes one value for --backend: it holds for all"));
  return hyperfine_check(error) ? result_of_job(arguments, compare_engines, NULL, error)
                                : STATUS_ERROR;
}

const Command command_peers = {
    .name = "peers",
    .summary = "time tsbench beside the installed engines",
    .usage = "[KNOBS] [--peers LIST] TEXT",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes =
        TAKES_KNOB_LISTS | TAKES_TEXT | TAKES_PLUGINS | TAKES_ROUNDS | TAKES_JSON | TAKES_EXPORTS,
    .options = {[OWN_PEERS] = {"peers", VALUE_TEXT, "LIST",
                               "engines, such as pdftex,uptex,luatex (all)"}},
    .examples = {{"peers english.txt --chart peers.svg", "every engine that is installed"},
                 {"peers book.txt --peers pdftex --layout runs,tex --passes fused --backend pdf",
                  "two layouts against pdfTeX, all writing PDF"},
                 {"peers book.txt --plugin mine.lua", "one plugin, in tsbench and in LuaTeX"}},
    .run = run,
    .present = race_present,
};
