// Which filters were registered, which of them ran, and what that makes of the check.
#include "lua/check/checker.h"

static FilterSummary *find(const Filters *filters, const char *callback, const char *description) {
  for (size_t index = 0; index < filters->count; index++)
    if (!strcmp(buffer_text(&filters->items[index].callback), callback) &&
        !strcmp(buffer_text(&filters->items[index].description), description))
      return &filters->items[index];
  return NULL;
}

// The filter's function is at `index`.
static FilterSummary *find_or_add(Checker *checker, lua_State *lua, Filters *filters,
                                  const FilterCall *call, int index) {
  FilterSummary *filter = find(filters, call->callback, call->description);
  if (filter) return filter;
  const Site site = sites_defining(&checker->report->findings.sites, lua, index);
  if (!ARRAY_PUSH(filters, (FilterSummary){.site = site})) api_fail(lua, "out of memory");
  filter = &filters->items[filters->count - 1];
  buffer_append_text(&filter->callback, call->callback);
  buffer_append_text(&filter->description, call->description);
  checker->report->findings.failed |= filter->callback.failed || filter->description.failed;
  return filter;
}

// The plugin under test is loaded last, and owns what it and its filters register.
static bool is_own_code(const Checker *checker) {
  const ScriptOptions *const options = &checker->job->script;
  const Frame *const frame = checker_frame(checker);
  if (checker->is_loading)
    return options->plugin_count &&
           checker->loading_path == options->plugins[options->plugin_count - 1];
  return !frame || checker->report->filters.items[frame->filter - 1].is_own;
}

void coverage_on_registering(void *context, lua_State *lua, const FilterCall *call) {
  Checker *const checker = context;
  find_or_add(checker, lua, &checker->report->registered, call, -1)->is_own |= is_own_code(checker);
}

uint32_t coverage_count_call(Checker *checker, lua_State *lua, const FilterCall *call) {
  CheckReport *const report = checker->report;
  FilterSummary *const filter = find_or_add(checker, lua, &report->filters, call, 1);
  if (!filter->calls++) {
    FilterSummary *const registered = find_or_add(checker, lua, &report->registered, call, 1);
    registered->calls = 1;
    filter->is_own = registered->is_own;
  }
  return (uint32_t)(filter - report->filters.items) + 1;
}

void coverage_add_notes(CheckReport *report) {
  for (size_t index = 0; index < report->registered.count; index++) {
    const FilterSummary *const filter = &report->registered.items[index];
    const char *const callback = buffer_text(&filter->callback);
    Finding *const note =
        filter->calls ? NULL : findings_add(&report->findings, FINDING_NOTE, filter->site);
    if (note)
      buffer_format(&note->message, SAYS_NEVER_RAN, callback, buffer_text(&filter->description),
                    callback_rule(callback) ? NOTHING_CALLED_IT
                                            : "tsbench never calls this callback");
  }
}

Verdict check_verdict(const CheckReport *report) {
  if (findings_count_mistakes(&report->findings)) return VERDICT_FAILED;
  for (size_t index = 0; index < report->findings.all.count; index++)
    if (report->findings.all.items[index].kind == FINDING_LIMIT) return VERDICT_BEYOND_MODEL;
  for (size_t index = 0; index < report->filters.count; index++)
    if (report->filters.items[index].is_own) return VERDICT_PASSED;
  return VERDICT_NOTHING_RAN;
}

const char *verdict_obstacle(Verdict verdict) {
  return verdict == VERDICT_BEYOND_MODEL  ? "the plugin needs what tsbench lacks"
         : verdict == VERDICT_NOTHING_RAN ? "none of the plugin's filters ran"
                                          : NULL;
}
