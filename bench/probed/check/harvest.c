#include "bench/probed/check/harvest.h"

#include "base/strings.h"
#include "bench/plugins/plugin_command.h"
#include "bench/probed/directlua.h"
#include "bench/probed/packages.h"
#include "bench/probed/sources.h"
#include "bench/report/memory.h"
#include "lua/inspect/error_causes.h"
#include "lua/inspect/refusals.h"
#include "lua/inspect/wording.h"

#include <stdlib.h>

typedef struct {
  FileId file;
  uint32_t line;
} FileLine;

typedef struct {
  Harvest *harvest;
  Trace *trace;
  ARRAY(size_t) findings; // for each record, an index into the harvest's, plus 1; or 0
  ARRAY(FindingRecord) losses;
  size_t latest; // likewise
  Extent extent;
} EngineRun;

void *harvest_begin(void *context, Trace *trace) {
  EngineRun *const run = result_allocate(1, sizeof *run);
  *run = (EngineRun){context, .trace = trace};
  return run;
}

static FileLine line_of_frame(const Trace *trace, const Frame *frame) {
  if (!frame->id || frame->id >= trace->functions.count) return (FileLine){0};
  return (FileLine){trace->functions.items[frame->id].file, trace_frame_line(trace, frame)};
}

static const TracedFilter *filter_of(const Trace *trace, const FindingRecord *record) {
  return &trace->filters.items[record->filter < trace->filters.count ? record->filter : 0];
}

static FileLine line_of_filter(const Trace *trace, const TracedFilter *filter) {
  const TracedFunction *const function = &trace->functions.items[filter->function];
  return (FileLine){function->file, function->line};
}

// Code that is in no file goes to its filter, or else to the line that TeX was reading.
static FileLine line_of_finding(const Trace *trace, const FindingRecord *record) {
  FileLine line = line_of_frame(trace, &record->site);
  if (!line.file) line = line_of_filter(trace, filter_of(trace, record));
  return line.file ? line
                   : (FileLine){trace_file(trace, record->reading.file), record->reading.line};
}

static Site site_of(const EngineRun *run, FileLine line) {
  return line.file ? sites_add(&run->harvest->findings->sites,
                               scope_file_name(&run->harvest->scope, run->trace, line.file),
                               (int)line.line)
                   : NO_SITE;
}

static const char *package_of(const Trace *trace, FileId file) {
  const PackageId package = trace->files.items[file].package;
  return package && package != PACKAGE_DOCUMENT ? trace_text(trace, trace->packages.items[package])
                                                : "";
}

static void describe(const EngineRun *run, const FindingRecord *record, FileLine line,
                     Finding *finding) {
  static const char *const roles[RELATION_COUNT] = {
      [RELATION_MADE] = "made here",     [RELATION_FREED] = "freed here",
      [RELATION_LINKED] = "linked here", [RELATION_FIRST_LINKED] = "first linked here",
      [RELATION_RAISED] = "raised here", [RELATION_UNLINKED] = "unlinked here"};
  Trace *const trace = run->trace;
  const TracedFilter *const filter = filter_of(trace, record);
  buffer_append_text(&finding->callback, trace_text(trace, filter->callback));
  buffer_append_text(&finding->filter, trace_text(trace, filter->description));
  if (!run->harvest->plugin || trace->files.items[line.file].bundle)
    buffer_append_text(&finding->package, package_of(trace, line.file));
  buffer_append_text(&finding->words, trace_text(trace, trace_name(trace, record->words)));
  finding->page = record->page;
  const FileLine reading = {trace_file(trace, record->reading.file), record->reading.line};
  // A bare plugin's text is a scratch file.
  if (!run->harvest->plugin) finding->reading = site_of(run, reading);
  if (!finding->words.length && finding->reading && finding->reading != finding->site)
    buffer_append_text(&finding->words,
                       trace_text(trace, source_line(trace, reading.file, reading.line)));
  for (Relation relation = 0; relation < RELATION_COUNT; relation++) {
    const Site site = site_of(run, line_of_frame(trace, &record->related[relation]));
    if (site != finding->site) finding_relate(finding, site, roles[relation]);
  }
  if (finding->kind == FINDING_BAD_RETURN &&
      site_of(run, line_of_filter(trace, filter)) != finding->site)
    finding_relate(finding, site_of(run, line_of_filter(trace, filter)), "the filter starts here");
}

// The compiler's errors name a file that is not running. Moves past such a position.
static void take_position(const EngineRun *run, const char **message, FileLine *line) {
  static const char suffix[] = ".lua:", named[] = "from file ",
                    finaliser[] = "error in __gc metamethod (";
  const char *const module = strstr(*message, named);
  const char *const start =
      module && strstr(module, "\n\t")
          ? strstr(module, "\n\t") + 2
          : *message + (has_prefix(*message, finaliser) ? strlen(finaliser) : 0);
  const char *const found = strstr(start, suffix);
  char *end = NULL;
  const long number = found ? strtol(found + strlen(suffix), &end, 10) : 0;
  if (number <= 0 || !has_prefix(end, ": ") || memchr(start, '\n', (size_t)(found - start))) return;
  Trace *const trace = run->trace;
  Name name = names_format(&trace->names, "%.*s.lua", (int)(found - start), start);
  const char *const plugin = run->harvest->plugin, *const path = trace_text(trace, name);
  // Lua's own `require` puts the path in quotes, and lualibs's does not.
  const char *const whole =
      module ? module + strlen(named) + (module[strlen(named)] == '\'') : NULL;
  if (whole && strstr(whole, ".lua"))
    name = names_format(&trace->names, "%.*s.lua", (int)(strstr(whole, ".lua") - whole), whole);
  else if (plugin && has_prefix(path, "...") && has_suffix(path, basename(plugin)))
    name = names_add(&trace->names, plugin);
  else if (has_prefix(path, "..."))
    return;
  const FileId file = packages_add_file(trace, name, line->file);
  if (!*source_from_line(trace, file, 1)) return;
  *line = (FileLine){file, (uint32_t)number};
  if (!has_prefix(*message, finaliser)) *message = end + strlen(": ");
}

// The code stands in the running macro, or in the file that is being read.
static void place_syntax_error(Trace *trace, const FindingRecord *record, FileLine *line) {
  const Place places[] = {record->site.place, record->reading};
  for (size_t index = 0; index < COUNT_OF(places); index++) {
    const FileId file = trace_file(trace, places[index].file);
    const uint32_t found = directlua_error_line(trace, file, places[index].line);
    if (!found) continue;
    *line = (FileLine){file, found};
    return;
  }
}

// Returns its index among the harvest's, plus 1.
static size_t add_finding(const EngineRun *run, const FindingRecord *record) {
  Trace *const trace = run->trace;
  Findings *const findings = run->harvest->findings;
  FileLine line = line_of_finding(trace, record);
  const char *text = trace_text(trace, trace_name(trace, record->text));
  ErrorCause cause = {record->kind, NULL};
  if (record->refusal) cause = (ErrorCause){refusal_kind(record->refusal), NULL};
  if (cause.kind == FINDING_LUA_ERROR) {
    take_position(run, &text, &line);
    if (record->site.kind == FRAME_MACRO) place_syntax_error(trace, record, &line);
    cause =
        error_cause_in_luatex(text, trace_text(trace, source_line(trace, line.file, line.line)));
  }
  // What may well be meant is only the author's business.
  if (record->refusal && cause.kind == FINDING_NOTE &&
      !scope_has(&run->harvest->scope, trace, line.file))
    return 0;
  const Site site = site_of(run, line);
  Finding *const finding = record->refusal
                               ? refusal_add(findings, record->refusal, site, text)
                               : findings_add_with_fix(findings, cause.kind, site, cause.fix);
  if (finding && !record->refusal)
    buffer_format(&finding->message, "%.*s%s", (int)strcspn(text, "\n"), text,
                  cause.kind == FINDING_NODE_AS_KEY ? SAYS_NODE_AS_KEY : "");
  if (finding) describe(run, record, line, finding);
  const Finding *const known = finding ? finding : findings_find(findings, cause.kind, site);
  return known ? (size_t)(known - findings->all.items) + 1 : 0;
}

// A line may have several instructions, and a \directlua several compilations.
static void take_loss(EngineRun *run, const FindingRecord *record) {
  const Trace *const trace = run->trace;
  const FileLine line = line_of_finding(trace, record);
  // What an installed package loses as it sets itself up, it loses once.
  if (!record->page && !scope_has(&run->harvest->scope, trace, line.file)) return;
  for (size_t index = 0; index < run->losses.count; index++) {
    FindingRecord *const known = &run->losses.items[index];
    const FileLine other = line_of_finding(trace, known);
    if (other.file != line.file || other.line != line.line) continue;
    if ((known->loss.kind == LOSS_HOARDED) != (record->loss.kind == LOSS_HOARDED)) {
      if (known->loss.kind == LOSS_HOARDED) *known = *record;
      return;
    }
    known->loss.nodes += record->loss.nodes;
    known->loss.glyphs += record->loss.glyphs;
    return;
  }
  result_require(ARRAY_PUSH(&run->losses, *record));
}

static void take_finding(EngineRun *run, const FindingRecord *record) {
  if (record->kind >= FINDING_KIND_COUNT || record->refusal >= REFUSAL_COUNT) return;
  if (record->kind == FINDING_LEAK) {
    take_loss(run, record);
    return;
  }
  run->latest = add_finding(run, record);
  result_require(ARRAY_PUSH(&run->findings, run->latest));
}

void harvest_take(void *opaque, RecordKind kind, const void *body, size_t bytes) {
  EngineRun *const run = opaque;
  Harvest *const harvest = run->harvest;
  const RepeatRecord *const repeat = body;
  const CheckedRecord *const checked = body;
  if (kind == RECORD_FINDING) take_finding(run, body);
  if (kind == RECORD_REPEAT && repeat->finding - 1 < run->findings.count &&
      (run->latest = run->findings.items[repeat->finding - 1]))
    harvest->findings->all.items[run->latest - 1].count++;
  if (kind == RECORD_COVERAGE)
    coverage_take(&harvest->coverage, &harvest->scope, run->trace, body, bytes);
  if (kind == RECORD_CHECKED && checked->extent < COUNT_OF(harvest->runs))
    run->extent = checked->extent;
}

static void add_losses(const EngineRun *run) {
  const Trace *const trace = run->trace;
  for (size_t index = 0; index < run->losses.count; index++) {
    const FindingRecord *const record = &run->losses.items[index];
    const FileLine line = line_of_finding(trace, record);
    Finding *const finding = findings_add(run->harvest->findings, FINDING_LEAK, site_of(run, line));
    if (!finding) continue;
    finding_describe_loss(finding, record->loss,
                          trace_text(trace, trace_name(trace, record->text)));
    describe(run, record, line, finding);
  }
}

static void add_filter(const EngineRun *run, const TracedFilter *filter) {
  Harvest *const harvest = run->harvest;
  Trace *const trace = run->trace;
  const FileLine line = line_of_filter(trace, filter);
  const Site site = site_of(run, line);
  const char *const key =
      trace_text(trace, names_format(&trace->names, "%u %s", site,
                                     trace_text(trace, trace_filter_name(trace, filter))));
  json_t *entry = json_object_get(harvest->filters, key);
  if (!entry) {
    entry = json_pack("{so so so sb}", "callback", json_text(trace_text(trace, filter->callback)),
                      "filter", json_text(trace_text(trace, filter->description)), "package",
                      json_text(package_of(trace, line.file)), "checked",
                      scope_has(&harvest->scope, trace, line.file));
    site_describe(&harvest->findings->sites, site, entry);
    json_object_set_new_nocheck(harvest->filters, key, entry);
  }
  const json_int_t before = json_integer_value(json_object_get(entry, "calls"));
  json_object_set_new(entry, "calls", json_integer(before + (json_int_t)filter->calls));
}

json_t *harvest_end(void *opaque) {
  EngineRun *const run = opaque;
  Harvest *const harvest = run->harvest;
  Trace *const trace = run->trace;
  add_losses(run);
  for (size_t index = 1; index < trace->filters.count; index++)
    add_filter(run, &trace->filters.items[index]);
  Finding *const latest = run->latest ? &harvest->findings->all.items[run->latest - 1] : NULL;
  if (latest && (run->extent == CHECKED_UNTIL_MISTAKE || latest->kind == FINDING_CRASH))
    latest->ends_run = true;
  harvest->runs[run->extent]++;
  harvest->pages += trace->pages.count;
  buffer_clear(&harvest->engine);
  buffer_append_text(&harvest->engine, trace_text(trace, trace_engine(trace)));
  free(run->findings.items);
  free(run->losses.items);
  free(run);
  return json_null();
}
