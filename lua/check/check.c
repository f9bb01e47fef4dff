// Runs the plugins under the checker, and follows them into and out of each filter.
#include "base/clock.h"
#include "lua/check/checker.h"

#include <stdlib.h>

enum {
  RUN_LIMIT = 12,              // fresh starts after mistakes
  LOADING_TIMEOUT_FACTOR = 10, // a font loader may be filling its cache
  TICKS_PER_SECOND = 20,
  WATCHED_RETURNS = 200000,
  OBSERVED_CALLS = 2000000,
  BOXED_PARAGRAPHS = 16,
  BOX_CHARACTERS = 120,
};

// A direct node is a plain integer. With the small handles out of use, a count or a character code
// is never taken for one. The words are not touched.
static void retire_small_handles(Pool *pool) {
  enum { FIRST_HANDLE = UNICODE_LIMIT };
  while (record_take(pool, MAX_NODE_WORDS) < FIRST_HANDLE) continue;
}

static void on_opened(void *context, Script *script, lua_State *lua) {
  Checker *const checker = context;
  checker->script = script;
  checker->pool = &script->engine->pool;
  retire_small_handles(checker->pool);
  ticker_watch_coroutines(&checker->ticker, lua);
  dialect_open(checker, lua);
  checker->engine_passes = script->engine->passes;
  checker->passes = *checker->engine_passes;
  script->engine->passes = &checker->passes;
  readers_open(checker);
  if (checker->options->adds_rare_nodes) rare_nodes_open(checker);
}

static noreturn void stop(Checker *checker, lua_State *lua) {
  checker->is_stopped = true;
  api_fail(lua, "stopped by the checker");
}

static void on_loading(void *context, lua_State *lua, const char *path, bool done) {
  Checker *const checker = context;
  checker->loading_path = done ? NULL : path;
  if (done) {
    clock_stop(checker, lua);
    if (!lists_check(checker, NULL, NO_NODE, DISCS_ANY)) stop(checker, lua);
    checker->is_stopped = false;
  }
  checker->is_loading = !done;
  if (!done) clock_start(checker, lua, LOADING_TIMEOUT_FACTOR * checker->options->timeout_seconds);
}

static void on_entering(void *context, lua_State *lua, const FilterCall *call) {
  Checker *const checker = context;
  Frame frame = {.call = call,
                 .rule = callback_rule(call->callback),
                 .filter = coverage_count_call(checker, lua, call),
                 .edits = checker->script->edits};
  while (checker->habits.count < frame.filter)
    if (!ARRAY_PUSH(&checker->habits, (Habits){0})) api_fail(lua, "out of memory");
  if (!checker->frames.count && !checker->is_loading) {
    checker->own_nodes.count = 0;
    checker->is_stopped = false;
    clock_start(checker, lua, checker->options->timeout_seconds);
  }
  if (frame.rule && frame.rule->list_argument)
    frame.list = any_node_at(lua, 1 + frame.rule->list_argument);
  const Frame *const outer = checker_frame(checker);
  if (frame.rule || !outer) {
    lists_claim(checker, &frame);
  } else {
    frame.list = outer->list;
    frame.stamp = outer->stamp;
  }
  if (!outer && !checker->is_loading) tails_on_entering(checker, &frame);
  checker->returned = NO_SITE;
  if (!ARRAY_PUSH(&checker->frames, frame)) api_fail(lua, "out of memory");
}

static void on_leaving(void *context, lua_State *lua, const FilterCall *call) {
  Checker *const checker = context;
  // Inner filters whose errors were caught never left.
  while (checker->frames.count > 1 && checker_frame(checker)->call != call) checker->frames.count--;
  const Frame frame = *checker_frame(checker);
  const bool is_outermost = checker->frames.count == 1 && !checker->is_loading;
  if (is_outermost) clock_stop(checker, lua);
  Node list = NO_NODE;
  if (frame.rule && !returns_check(checker, lua, &frame, &list)) stop(checker, lua);
  if (frame.rule && is_outermost) {
    tails_on_leaving(checker, &frame, list);
    notes_on_leaving(checker, &frame, list);
  }
  checker->last_filter = frame.filter;
  checker->frames.count--;
  checker->is_stopped = false;
  if (checker->frames.count)
    checker_frame(checker)->touches_other_lists |= frame.touches_other_lists;
}

// The engine has met what a plugin left, after the last filter.
static bool error_is_about_lists(const char *message) {
  return strstr(message, "corrupt node list") || strstr(message, "user_defined whatsit");
}

static bool typeset(Checker *checker, const PluginRun *run, Error *error) {
  const CheckOptions *const options = checker->options;
  Text rest = *checker->job->text;
  if (checker->first_paragraph) rest.paragraphs += checker->first_paragraph;
  rest.paragraph_count -= checker->first_paragraph;
  if (options->loaded && !options->loaded(options->context, run->script, error)) return false;
  if (options->adds_boxes) boxes_report_quality(run->engine);
  if (options->adds_boxes && !checker->first_paragraph &&
      !boxes_add(run->engine, &checker->boxed, error))
    return false;
  const bool done = engine_run(run->engine, &rest, NULL, NULL, error);
  checker->report->paragraphs = checker->first_paragraph + run->engine->paragraphs_done;
  checker->report->pages = checker->first_page + page_builder_pages_done(run->engine->page_builder);
  // Lua calls no handler when its memory runs out.
  if (!done && !checker->is_stopped && checker->frames.count) {
    checker_report(checker, FINDING_LUA_ERROR, NO_SITE, NO_NODE, "%s", error->message);
    checker->is_stopped = checker->has_timed_out = true;
  }
  if (!done && !checker->is_stopped && error_is_about_lists(error->message)) {
    if (!findings_count_mistakes(&checker->report->findings))
      checker_report(checker, FINDING_LUA_ERROR, NO_SITE, NO_NODE, "%s", error->message);
    checker->is_stopped = true;
  }
  if (!done || !leaks_find(checker, error)) return false;
  notes_add(checker);
  return !options->finished || options->finished(options->context, run->script, error);
}

// Typesets from checker->first_paragraph on. False after a mistake too, with is_stopped set.
static bool run_once(Checker *checker, Error *error) {
  Watcher watcher = {.context = checker,
                     .opened = on_opened,
                     .loading = on_loading,
                     .compiling = dialect_compile,
                     .registering = coverage_on_registering,
                     .entering = on_entering,
                     .leaving = on_leaving};
  watch_nodes(&watcher);
  watch_failures(&watcher);
  watch_readers(&watcher);
  checker->ticker = (Ticker){.hook = on_lua_hook, .mask = LUA_MASKCOUNT | LUA_MASKRET};
  checker->returns_left = WATCHED_RETURNS;
  checker->observed_calls_left = OBSERVED_CALLS;
  checker->site_call = UINT64_MAX;
  checker->tails_epoch = 1;
  PluginRun run = {0};
  const bool done =
      ((ARRAY_PUSH(&checker->traces, (Trace){0}) && ARRAY_PUSH(&checker->traces, (Trace){0})) ||
       error_out_of_memory(error)) &&
      ticker_start(&checker->ticker, NS_PER_SECOND / TICKS_PER_SECOND, error) &&
      plugin_run_open(&run, checker->job, &watcher, error) && typeset(checker, &run, error);
  ticker_stop(&checker->ticker);
  checker->pool = NULL;
  plugin_run_close(&run);
  traces_free(checker);
  free(checker->frames.items);
  free(checker->own_nodes.items);
  free(checker->habits.items);
  free(checker->visited.items);
  free(checker->saves.items);
  free(checker->restores.items);
  free(checker->colour_depths.items);
  return done;
}

bool check_plugins(const PluginJob *job, const CheckOptions *options, CheckReport *report,
                   Error *error) {
  *report = (CheckReport){0};
  PluginJob again = *job;
  for (uint32_t runs = 0; runs < RUN_LIMIT; runs++) {
    Checker checker = {.job = &again,
                       .options = options,
                       .report = report,
                       .boxed = {job->text, BOXED_PARAGRAPHS, BOX_CHARACTERS, 0},
                       .first_paragraph = runs ? report->paragraphs + 1 : 0,
                       .first_page = report->pages};
    const bool done = run_once(&checker, error);
    if (!findings_are_whole(&report->findings, error) || (!done && !checker.is_stopped))
      return false;
    report->is_complete = done && !runs;
    if (done || checker.has_timed_out || checker.is_loading || !options->goes_on_after_mistakes ||
        report->paragraphs + 1 >= job->text->paragraph_count)
      break;
    again.script.quiet = true;
  }
  if (report->is_complete) coverage_add_notes(report);
  return findings_are_whole(&report->findings, error);
}

static void free_filters(Filters *filters) {
  for (size_t index = 0; index < filters->count; index++) {
    buffer_free(&filters->items[index].callback);
    buffer_free(&filters->items[index].description);
  }
  free(filters->items);
}

void check_report_free(CheckReport *report) {
  free_filters(&report->filters);
  free_filters(&report->registered);
  findings_free(&report->findings);
}
