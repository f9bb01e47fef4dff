// What is no mistake, but may not be what the author thinks.
#include "lua/api/fields.h"
#include "lua/check/checker.h"

#include <inttypes.h>

// On the line where a filter starts, this says that it leaves discretionaries alone on purpose.
static const char SKIPS_DISCS[] = "check: skips discretionaries";

void notes_on_call(Checker *checker, lua_State *lua, CallRole role) {
  if (checker->frames.count != 1) return;
  checker->observed_calls_left--;
  const bool only_navigates = (role == CALL_GETS_FIELD || role == CALL_SETS_FIELD) &&
                              lua_type(lua, 2) == LUA_TSTRING && api_field_name(lua, 2) <= FIELD_id;
  // An iterator is called again with each node that it has given.
  const Node node = only_navigates ? NO_NODE : any_node_at(lua, role == CALL_ITERATES ? 2 : 1);
  if (node && node_is_glyph(checker->pool, node))
    checker->report->findings.failed |= !ARRAY_PUSH(&checker->visited, node);
}

static void count_glyphs(const Checker *checker, Node list, uint64_t *all, uint64_t *visited) {
  const Pool *const pool = checker->pool;
  for (Node node = list; node; node = node_next(pool, node)) {
    *all += node_is_glyph(pool, node);
    *visited += mark_of(checker, node)->stamp == checker->stamp;
  }
}

static void observe_visits(const Checker *checker, Node list, Habits *habits, uint32_t depth) {
  const Pool *const pool = checker->pool;
  count_glyphs(checker, list, &habits->glyphs, &habits->glyphs_visited);
  for (Node node = list; node; node = node_next(pool, node)) {
    const NodeType type = node_type(pool, node);
    if (type == NODE_DISC)
      count_glyphs(checker, disc_list(pool, node, DISC_REPLACE), &habits->disc_glyphs,
                   &habits->disc_glyphs_visited);
    if (type <= NODE_VLIST && depth < MAX_NESTING)
      observe_visits(checker, box_list(pool, node), habits, depth + 1);
  }
}

static const struct {
  Hook hook;
  const char *callback, *function, *product;
} passes[] = {{HOOK_HYPHENATE, "hyphenate", "lang.hyphenate", "hyphenation points"},
              {HOOK_LIGATURING, "ligaturing", "node.ligaturing", "ligatures"},
              {HOOK_KERNING, "kerning", "node.kerning", "font kerns"}};

// Whoever makes them, and in whichever callback, a bit for each pass whose products are there.
static uint32_t find_products(const Pool *pool, Node list) {
  uint32_t found = 0;
  for (Node node = list; node; node = node_next(pool, node))
    if (node_is_glyph(pool, node))
      found |= glyph_subtype(pool, node) & GLYPH_LIGATURE ? 1U << HOOK_LIGATURING : 0;
    else
      found |= (node_is(pool, node, NODE_DISC, DISC_REGULAR) ? 1U << HOOK_HYPHENATE : 0) |
               (node_is(pool, node, NODE_KERN, KERN_FONT) ? 1U << HOOK_KERNING : 0);
  return found;
}

void notes_on_leaving(Checker *checker, const Frame *frame, Node list) {
  const uint32_t all_passes = (1U << COUNT_OF(passes)) - 1;
  if (checker->passes_done != all_passes && frame->rule->discs == DISCS_BREAKABLE)
    checker->passes_done |= find_products(checker->pool, list);
  if (checker->visited.count && checker->observed_calls_left && marks_reserve(checker)) {
    checker->stamp++;
    for (size_t index = 0; index < checker->visited.count; index++)
      mark_of(checker, checker->visited.items[index])->stamp = checker->stamp;
    observe_visits(checker, list, &checker->habits.items[frame->filter - 1], 0);
  }
  checker->visited.count = 0;
}

static bool line_says(const SourceLine *line, const char *words) {
  Buffer source = {0};
  source_line_read(line, &source);
  const bool says = strstr(buffer_text(&source), words);
  buffer_free(&source);
  return says;
}

static void note_unvisited_glyphs(Checker *checker, size_t index) {
  Findings *const findings = &checker->report->findings;
  const FilterSummary *const filter = &checker->report->filters.items[index];
  const Habits *const habits = &checker->habits.items[index];
  if (2 * habits->glyphs_visited <= habits->glyphs || !habits->disc_glyphs ||
      habits->disc_glyphs_visited || !filter->site ||
      line_says(sites_line(&findings->sites, filter->site), SKIPS_DISCS))
    return;
  Finding *const note = findings_add(findings, FINDING_NOTE, filter->site);
  if (note)
    buffer_format(
        &note->message,
        "%s \"%s\" visits glyphs, but never those inside discretionaries (%" PRIu64 " seen)",
        buffer_text(&filter->callback), buffer_text(&filter->description), habits->disc_glyphs);
}

typedef struct {
  const char *name;
  bool was_called;
} CallSearch;

static void match_call(void *context, const char *name, uint64_t calls) {
  CallSearch *const search = context;
  search->was_called |= calls && !strcmp(strrchr(name, '.'), strrchr(search->name, '.'));
}

static void note_missing_pass(Checker *checker, size_t pass) {
  const Hooks *const hooks = &checker->script->engine->hooks;
  const uint32_t bit = 1U << passes[pass].hook;
  CallSearch search = {passes[pass].function, false};
  script_each_call_count(checker->script, match_call, &search);
  if (!((hooks->active | hooks->disabled) & bit) || checker->passes_done & bit || search.was_called)
    return;
  Site site = NO_SITE;
  for (size_t index = 0; index < checker->report->filters.count; index++)
    if (!strcmp(buffer_text(&checker->report->filters.items[index].callback),
                passes[pass].callback))
      site = checker->report->filters.items[index].site;
  Finding *const note = findings_add(&checker->report->findings, FINDING_NOTE, site);
  if (note)
    buffer_format(&note->message,
                  "the built-in %s pass is %s and never run, and the text got no %s; call %s",
                  passes[pass].callback, hooks->disabled & bit ? "switched off" : "replaced",
                  passes[pass].product, passes[pass].function);
}

// Only where one callback has several filters is there any doubt.
static void note_order(Checker *checker, size_t first) {
  const CheckReport *const report = checker->report;
  const char *const callback = buffer_text(&report->filters.items[first].callback);
  Buffer order = {0};
  size_t count = 0;
  for (size_t index = 0; index < report->filters.count; index++) {
    const FilterSummary *const filter = &report->filters.items[index];
    if (strcmp(buffer_text(&filter->callback), callback) != 0) continue;
    if (index < first) break;
    buffer_format(&order, "%s\"%s\"", count++ ? ", then " : "", buffer_text(&filter->description));
  }
  Finding *const note = count > 1 ? findings_add(&checker->report->findings, FINDING_NOTE,
                                                 report->filters.items[first].site)
                                  : NULL;
  if (note) buffer_format(&note->message, "%s runs in the order %s", callback, buffer_text(&order));
  buffer_free(&order);
}

void notes_add(Checker *checker) {
  for (size_t index = 0; index < checker->habits.count; index++)
    note_unvisited_glyphs(checker, index);
  for (size_t pass = 0; pass < COUNT_OF(passes); pass++) note_missing_pass(checker, pass);
  for (size_t index = 0; index < checker->report->filters.count; index++)
    note_order(checker, index);
}
