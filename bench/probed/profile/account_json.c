// An account as the JSON's "document": see docs/formats.md.
#include "bench/plugins/plugin_command.h"
#include "bench/probed/profile/account.h"
#include "bench/probed/sources.h"
#include "bench/report/memory.h"

#include <stdlib.h>

enum { LIST_LIMIT = 1000 }; // of functions, lines and the like; packages and pages are all there

static json_t *name_json(const Trace *trace, Name name) {
  return json_text(trace_text(trace, name));
}

static json_t *package_json(const Trace *trace, PackageId package) {
  return name_json(trace, trace->packages.items[package]);
}

static json_t *count_json(uint64_t count) {
  return count == NOT_COUNTED ? json_null() : json_integer((json_int_t)count);
}

static int costliest_first(const void *left, const void *right) {
  const TallyEntry *const first = left, *const second = right;
  if (first->self_ns != second->self_ns) return first->self_ns < second->self_ns ? 1 : -1;
  if (first->total_ns != second->total_ns) return first->total_ns < second->total_ns ? 1 : -1;
  return memcmp(&first->subject, &second->subject, sizeof first->subject);
}

// No entry can be looked up after this.
static size_t rank(Tally *tally, size_t limit) {
  if (tally->entries.count)
    qsort(tally->entries.items, tally->entries.count, sizeof(TallyEntry), costliest_first);
  return tally->entries.count < limit ? tally->entries.count : limit;
}

static json_t *packages_json(const Account *account) {
  static const char *const kinds[] = {"unknown", "engine", "kernel", "document", "package"};
  Tally order = {0};
  for (PackageId package = 0; package < account->packages.count; package++)
    for (CostKind kind = 0; kind < COST_KIND_COUNT; kind++)
      tally_entry(&order, (Subject){.line = package}, package)->self_ns +=
          account->packages.items[package].ns[kind];
  json_t *const list = json_array();
  for (size_t index = 0, count = rank(&order, SIZE_MAX); index < count; index++) {
    const TallyEntry *const entry = &order.entries.items[index];
    const PackageCost *const cost = &account->packages.items[entry->package];
    const bool is_split = entry->package >= PACKAGE_KERNEL;
    if (!entry->self_ns) continue;
    json_array_append_new(
        list,
        json_pack("{so ss so so so so so}", "name", package_json(account->trace, entry->package),
                  "kind", kinds[package_kind(entry->package)], "ns", count_json(entry->self_ns),
                  "loading_ns", count_json(is_split ? cost->ns[COST_LOADING] : NOT_COUNTED),
                  "lua_ns", count_json(is_split ? cost->ns[COST_LUA] : NOT_COUNTED), "macros_ns",
                  count_json(is_split ? cost->ns[COST_MACROS] : NOT_COUNTED), "total_ns",
                  count_json(cost->with_callees.total_ns)));
  }
  tally_free(&order);
  return list;
}

static void set_place(Trace *trace, Subject subject, json_t *object) {
  const char *const file = trace_file_name(trace, subject.file);
  json_object_set_new(object, "file",
                      subject.file ? name_json(trace, trace->files.items[subject.file].shown)
                                   : json_null());
  json_object_set_new(object, "line",
                      count_json(subject.file && subject.line ? subject.line : NOT_COUNTED));
  json_object_set_new(
      object, "at",
      subject.file && subject.line
          ? name_json(trace, names_format(&trace->names, "%s:%u", file, subject.line))
          : json_text(file));
}

static json_t *code_json(Trace *trace, Tally *tally, bool has_totals) {
  json_t *const list = json_array();
  for (size_t index = 0, count = rank(tally, LIST_LIMIT); index < count; index++) {
    const TallyEntry *const entry = &tally->entries.items[index];
    json_t *const object =
        json_pack("{so so so}", "name", name_json(trace, entry->subject.name), "package",
                  package_json(trace, entry->package), "self_ns", count_json(entry->self_ns));
    if (has_totals) json_object_set_new(object, "total_ns", count_json(entry->total_ns));
    set_place(trace, entry->subject, object);
    json_array_append_new(list, object);
  }
  return list;
}

// With each entry's `count`, if there is a key for it.
static json_t *names_json(const Trace *trace, Tally *tally, const char *count_key) {
  json_t *const list = json_array();
  for (size_t index = 0, count = rank(tally, LIST_LIMIT); index < count; index++) {
    const TallyEntry *const entry = &tally->entries.items[index];
    json_t *const object = json_pack("{so so}", "name", name_json(trace, entry->subject.name), "ns",
                                     count_json(entry->self_ns));
    if (count_key) json_object_set_new(object, count_key, count_json(entry->count));
    json_array_append_new(list, object);
  }
  return list;
}

static json_t *filters_json(Account *account) {
  Trace *const trace = account->trace;
  for (uint32_t id = 1; id < trace->filters.count; id++)
    if (trace->filters.items[id].calls) tally_index(&account->filters, (Subject){.line = id}, 0);
  json_t *const list = json_array();
  for (size_t index = 0, count = rank(&account->filters, SIZE_MAX); index < count; index++) {
    const TallyEntry *const entry = &account->filters.entries.items[index];
    const TracedFilter *const filter = &trace->filters.items[entry->subject.line];
    const TracedFunction *const function = &trace->functions.items[filter->function];
    const PackageId owner = trace_owner(trace, function->file);
    json_t *const object =
        json_pack("{so so so so so so}", "name", name_json(trace, trace_filter_name(trace, filter)),
                  "callback", name_json(trace, filter->callback), "filter",
                  name_json(trace, filter->description), "package",
                  package_json(trace, owner ? owner : PACKAGE_KERNEL), "ns",
                  count_json(entry->total_ns), "calls", count_json(filter->calls));
    set_place(trace, (Subject){0, function->file, function->line}, object);
    json_array_append_new(list, object);
  }
  return list;
}

// The costliest package of some charges, and the costliest cause within it.
typedef struct {
  Tally packages, causes, places;
} Blame;

static void blame_add(Blame *blame, const Charge *charge) {
  tally_entry(&blame->packages, (Subject){0, 0, charge->package}, charge->package)->self_ns +=
      charge->ns;
  tally_entry(&blame->causes, (Subject){0, charge->package, charge->cause}, charge->package)
      ->self_ns += charge->ns;
  tally_entry(&blame->places, (Subject){0, 0, charge->place}, 0)->self_ns += charge->ns;
}

static void blame_describe(Account *account, Blame *blame, json_t *object) {
  Trace *const trace = account->trace;
  json_t *const packages = json_object();
  for (size_t index = 0, count = rank(&blame->packages, SIZE_MAX); index < count; index++) {
    const TallyEntry *const entry = &blame->packages.entries.items[index];
    json_t *const name = package_json(trace, entry->package);
    json_object_set_new(packages, json_string_value(name), count_json(entry->self_ns));
    json_decref(name);
  }
  json_object_set_new(object, "packages", packages);
  for (size_t index = 0, count = rank(&blame->causes, SIZE_MAX); index < count; index++) {
    const TallyEntry *const cause = &blame->causes.entries.items[index];
    if (cause->package != blame->packages.entries.items[0].package) continue;
    json_object_set_new(object, "package", package_json(trace, cause->package));
    json_object_set_new(object, "cause",
                        name_json(trace, cause_label(account, cause->subject.line)));
    break;
  }
  if (rank(&blame->places, 1))
    set_place(trace,
              account->places.entries.items[blame->places.entries.items[0].subject.line].subject,
              object);
  tally_free(&blame->packages);
  tally_free(&blame->causes);
  tally_free(&blame->places);
}

static json_t *pages_json(Account *account) {
  const Trace *const trace = account->trace;
  const Charge *charge = account->charges.items, *const end = charge + account->charges.count;
  json_t *const list = json_array();
  for (uint32_t page = 1; page <= account->pages_ended; page++) {
    const PageRecord *const record = &trace->pages.items[page - 1];
    Blame blame = {0};
    uint64_t ns = 0, lua_ns = 0;
    for (; charge < end && charge->page <= page; charge++) {
      if (charge->page < page) continue;
      blame_add(&blame, charge);
      ns += charge->ns;
      lua_ns += charge->is_lua ? charge->ns : 0;
    }
    const uint64_t earlier = page > 1 ? record[-1].callbacks : trace->callbacks_before_pages;
    json_t *const object = json_pack("{si so so so so}", "page", (int)page, "ns", count_json(ns),
                                     "lua_ns", count_json(lua_ns), "callbacks",
                                     count_json(record->callbacks == NOT_COUNTED
                                                    ? NOT_COUNTED
                                                    : (uint32_t)(record->callbacks - earlier)),
                                     "live_nodes", count_json(record->live_nodes));
    blame_describe(account, &blame, object);
    json_array_append_new(list, object);
  }
  return list;
}

static json_t *places_json(Account *account) {
  Tally order = {0};
  for (uint32_t place = 0; place < account->places.entries.count; place++)
    if (account->places.entries.items[place].subject.file)
      tally_entry(&order, (Subject){.line = place}, 0)->self_ns =
          account->places.entries.items[place].self_ns;
  const size_t count = rank(&order, LIST_LIMIT);
  Blame *const blames = result_allocate(count, sizeof *blames);
  Map rank_of_place = {0};
  for (uint32_t index = 0; index < count; index++)
    result_require(map_set(&rank_of_place, order.entries.items[index].subject.line, index + 1));
  for (size_t index = 0; index < account->charges.count; index++) {
    const uint32_t number = map_get(&rank_of_place, account->charges.items[index].place);
    if (number) blame_add(&blames[number - 1], &account->charges.items[index]);
  }
  json_t *const list = json_array();
  for (size_t index = 0; index < count; index++) {
    const TallyEntry *const entry =
        &account->places.entries.items[order.entries.items[index].subject.line];
    const Name text = source_line(account->trace, entry->subject.file, entry->subject.line);
    json_t *const object = json_pack("{so so}", "ns", count_json(entry->self_ns), "text",
                                     name_json(account->trace, text));
    blame_describe(account, &blames[index], object);
    json_array_append_new(list, object);
  }
  free(blames);
  map_free(&rank_of_place);
  tally_free(&order);
  return list;
}

static json_t *summary_json(Account *account) {
  Trace *const trace = account->trace;
  uint64_t before_ns = 0, after_ns = 0;
  for (size_t index = 0; index < account->charges.count; index++) {
    const Charge *const charge = &account->charges.items[index];
    before_ns += charge->page ? 0 : charge->ns;
    after_ns += charge->page > account->pages_ended ? charge->ns : 0;
  }
  json_t *const omissions = json_array();
  for (size_t index = 0; index < trace->omissions.count; index++)
    json_array_append_new(omissions, name_json(trace, trace->omissions.items[index]));
  return json_pack(
      "{so so so so so so so so so so so sb so}", "name",
      trace->main_file ? package_json(trace, PACKAGE_DOCUMENT) : name_json(trace, trace->job),
      "engine", name_json(trace, trace_engine(trace)), "format",
      json_text(basename(trace_text(trace, trace->format))), "ns", count_json(account->ns),
      "samples", count_json(account->samples), "format_ns", count_json(account->format_ns),
      "before_pages_ns", count_json(before_ns), "after_pages_ns", count_json(after_ns), "lua_ns",
      count_json(trace->functions.count > 1 || !trace->omissions.count ? account->lua_ns
                                                                       : NOT_COUNTED),
      "collector_ns",
      count_json(account->native.knows_collector ? account->collector_ns : NOT_COUNTED),
      "font_caches_built", count_json(trace->caches_built), "complete",
      trace->has_ended && !trace->signal, "omitted", omissions);
}

json_t *account_json(Account *account) {
  Trace *const trace = account->trace;
  Findings findings = {0};
  Error ignored;
  account_find_waste(account, &findings);
  json_t *const document = summary_json(account);
  result_require(findings_are_whole(&findings, &ignored) &&
                 findings_describe(&findings, json_text_at(document, "name"), document));
  findings_free(&findings);
  json_object_update_new(
      document,
      json_pack("{so so so so so so so so so so so}", "packages", packages_json(account), "phases",
                names_json(trace, &account->phases, "own_ns"), "filters", filters_json(account),
                "functions", code_json(trace, &account->functions, true), "lines",
                code_json(trace, &account->lines, false), "api",
                names_json(trace, &account->api, NULL), "macros",
                code_json(trace, &account->macros, true), "fonts",
                names_json(trace, &account->fonts, "loads"), "document_lines", places_json(account),
                "pages", pages_json(account), "flame", flames_json(&account->flames, trace)));
  return document;
}
