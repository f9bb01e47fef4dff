// Decides who pays for a sample.
#include "bench/probed/profile/account.h"
#include "bench/probed/sources.h"
#include "bench/report/memory.h"

#include "base/strings.h"

enum { LOOK_BACK_LINES = 12 };

typedef struct {
  PackageId package;
  CostKind kind;
  Subject cause;
} Bill;

static const Frame *frames_end(const Trace *trace) {
  return trace->frames.items + trace->frames.count;
}

static const TracedFunction *function_of(const Trace *trace, const Frame *frame) {
  return &trace->functions.items[frame->id];
}

const Frame *responsible_lua_frame(const Trace *trace) {
  const Frame *innermost = NULL;
  for (size_t index = trace->frames.count; index-- > 0;) {
    const Frame *const frame = &trace->frames.items[index];
    if (frame->kind != FRAME_LUA) continue;
    if (trace_owner(trace, function_of(trace, frame)->file)) return frame;
    if (!innermost) innermost = frame;
  }
  return innermost;
}

Subject line_subject(const Trace *trace, const Frame *lua_frame) {
  const TracedFunction *const function = function_of(trace, lua_frame);
  return (Subject){function->name, function->file, trace_frame_line(trace, lua_frame)};
}

static Subject function_subject(const TracedFunction *function) {
  return (Subject){function->name, function->file, function->line};
}

static Subject macro_subject(Trace *trace, const Frame *frame) {
  const FileId file = trace_macro_file(trace, frame);
  const Name name =
      names_format(&trace->names, "\\%s", trace_text(trace, trace_name(trace, frame->id)));
  // A variable of one macro may be defined anew at each line of a document.
  const bool has_line = file && !(frame->is_defined_by_proxy && trace->files.items[file].is_text);
  return (Subject){name, file, has_line ? frame->place.line : 0};
}

static PackageId or_kernel(PackageId package) {
  return package ? package : PACKAGE_KERNEL;
}

// TeX is reading a package, or Lua is running a file's main chunk before the pages.
static bool is_loading(const Trace *trace) {
  bool is_in_package = false, is_in_filter = false;
  for (const Frame *frame = trace->frames.items; frame < frames_end(trace); frame++) {
    is_in_filter |= frame->kind == FRAME_FILTER;
    if (frame->kind == FRAME_FILE)
      is_in_package = !trace->files.items[trace_file(trace, frame->place.file)].is_text;
    if (frame->kind != FRAME_LUA || is_in_filter || trace->sample.stage == STAGE_BODY) continue;
    const TracedFunction *const function = function_of(trace, frame);
    is_in_package |= function->is_chunk && function->file && !function->is_in_tex_file;
  }
  return is_in_package || trace->sample.stage == STAGE_FORMAT;
}

// The output routine runs inside whatever filled the page, which is not to blame for it.
static Bill bill_tex(Trace *trace, EnginePhase phase) {
  const Frame *command = NULL; // the outermost of the kernel's macros that says something
  for (size_t index = trace->frames.count; index-- > 0;) {
    const Frame *const frame = &trace->frames.items[index];
    if (frame->kind == FRAME_OUTPUT) break;
    if (frame->kind == FRAME_MACRO) {
      const PackageId owner = trace_owner(trace, trace_macro_file(trace, frame));
      if (owner) return (Bill){owner, COST_MACROS, macro_subject(trace, frame)};
      if (!command || !trace_is_expl3(trace, frame)) command = frame;
    } else if (frame->kind == FRAME_FILE) {
      const FileId file = trace_file(trace, frame->place.file);
      const TracedFile *const source = &trace->files.items[file];
      const bool is_input =
          source->package != PACKAGE_DOCUMENT && trace->sample.stage != STAGE_BODY;
      if (source->is_text && !is_input) break;
      if (trace_owner(trace, file)) return (Bill){source->package, COST_LOADING, {0, file, 0}};
    }
  }
  if (command && phase.kind <= WORK_COMMANDS)
    return (Bill){PACKAGE_KERNEL, COST_MACROS, macro_subject(trace, command)};
  return (Bill){phase.kind ? PACKAGE_ENGINE : PACKAGE_UNKNOWN, COST_ENGINE, {.name = phase.name}};
}

static Bill decide(Trace *trace, const Frame *lua, EnginePhase phase) {
  const PackageId owner = lua ? trace_owner(trace, function_of(trace, lua)->file) : 0;
  Bill bill = {PACKAGE_ENGINE, COST_ENGINE, {.name = phase.name}};
  if (!owner && phase.kind != WORK_OVERHEAD) bill = bill_tex(trace, phase);
  if (owner || (lua && bill.package <= PACKAGE_KERNEL))
    bill = (Bill){or_kernel(owner), COST_LUA, function_subject(function_of(trace, lua))};
  if (lua && bill.kind == COST_MACROS) bill.kind = COST_LUA;
  if (bill.kind != COST_ENGINE && is_loading(trace)) bill.kind = COST_LOADING;
  return bill;
}

static PackageCost *cost_of(Account *account, PackageId package) {
  while (account->packages.count <= package)
    result_require(ARRAY_PUSH(&account->packages, (PackageCost){0}));
  return &account->packages.items[package];
}

static void add_totals(Account *account) {
  Trace *const trace = account->trace;
  for (const Frame *frame = trace->frames.items; frame < frames_end(trace); frame++) {
    PackageId owner = 0;
    TallyEntry *entry = NULL;
    if (frame->kind == FRAME_FILE) {
      const FileId file = trace_file(trace, frame->place.file);
      owner = trace->files.items[file].is_text ? 0 : trace_owner(trace, file);
    } else if (frame->kind == FRAME_MACRO) {
      owner = trace_owner(trace, trace_macro_file(trace, frame));
      if (owner) entry = tally_entry(&account->macros, macro_subject(trace, frame), owner);
    } else if (frame->kind == FRAME_LUA) {
      const TracedFunction *const function = function_of(trace, frame);
      owner = trace_owner(trace, function->file);
      entry = tally_entry(&account->functions, function_subject(function), or_kernel(owner));
    } else if (frame->kind == FRAME_FILTER) {
      entry = tally_entry(&account->filters, (Subject){.line = frame->id}, 0);
    }
    if (entry) tally_add_total(entry, account->samples, trace->sample.ns);
    if (owner)
      tally_add_total(&cost_of(account, owner)->with_callees, account->samples, trace->sample.ns);
  }
}

static void add_lua(Account *account, const Frame *lua) {
  Trace *const trace = account->trace;
  const uint64_t ns = trace->sample.ns;
  const TracedFunction *const function = function_of(trace, lua);
  const PackageId package = or_kernel(trace_owner(trace, function->file));
  account->lua_ns += ns;
  tally_entry(&account->functions, function_subject(function), package)->self_ns += ns;
  tally_entry(&account->lines, line_subject(trace, lua), package)->self_ns += ns;
  const Frame *const innermost = frames_end(trace) - 1;
  const Name api = innermost->kind == FRAME_C ? native_api_name(&account->native, innermost) : 0;
  if (api) tally_entry(&account->api, (Subject){.name = api}, PACKAGE_ENGINE)->self_ns += ns;
}

static bool line_has(Trace *trace, FileId file, uint32_t line, const char *text, size_t length) {
  const char *const start = source_from_line(trace, file, line);
  return start[strspn(start, " \t")] != '%' && memmem(start, strcspn(start, "\n%"), text, length);
}

// TeX has read on by the time that it works: \usepackage looks ahead for a bracket, and a paragraph
// is set at the blank line after it.
static Subject document_place(Trace *trace) {
  Subject place = {0};
  FileId loaded = 0;
  for (const Frame *frame = trace->frames.items; frame < frames_end(trace); frame++) {
    const FileId file = frame->kind == FRAME_FILE ? trace_file(trace, frame->place.file) : 0;
    if (trace->files.items[file].is_text) {
      place = (Subject){0, file, frame->place.line};
      loaded = 0;
    } else if (!loaded && file) {
      loaded = file;
    }
  }
  if (trace->sample.stage == STAGE_FORMAT) return (Subject){0};
  const char *const name = trace_file_name(trace, loaded);
  for (uint32_t line = place.line; line && line + LOOK_BACK_LINES > place.line; line--) {
    const char *const text = source_from_line(trace, place.file, line);
    if (is_among(path_suffix(name), " .sty .cls ")
            ? line_has(trace, place.file, line, name, (size_t)path_stem_length(name))
            : !strchr("\r\n", text[strspn(text, " \t")]))
      return (Subject){0, place.file, line};
  }
  return place;
}

// A sample during which pages ended is shared among them by the clock.
static void charge_pages(Account *account, Charge charge) {
  const Trace *const trace = account->trace;
  const uint64_t end_ns = trace->sample.clock_ns;
  uint64_t left_ns = trace->sample.ns;
  for (; account->pages_ended < trace->pages.count; account->pages_ended++) {
    const uint64_t page_end_ns = trace->pages.items[account->pages_ended].clock_ns;
    const bool is_within = page_end_ns > account->clock_ns && page_end_ns < end_ns;
    const double share =
        is_within ? (double)(page_end_ns - account->clock_ns) / (double)(end_ns - account->clock_ns)
                  : page_end_ns >= end_ns;
    charge.page = account->pages_ended + 1;
    charge.ns = (uint64_t)(share * (double)left_ns);
    result_require(ARRAY_PUSH(&account->charges, charge));
    left_ns -= charge.ns;
    if (is_within) account->clock_ns = page_end_ns;
  }
  charge.page =
      trace->sample.stage == STAGE_BODY || trace->pages.count ? account->pages_ended + 1 : 0;
  charge.ns = left_ns;
  result_require(ARRAY_PUSH(&account->charges, charge));
  account->clock_ns = end_ns;
}

void account_bill_sample(Account *account) {
  Trace *const trace = account->trace;
  const uint64_t ns = trace->sample.ns;
  const EnginePhase phase = account->native.phase;
  const Frame *const lua = responsible_lua_frame(trace);
  const Bill bill = decide(trace, lua, phase);
  account->samples++;
  account->ns += ns;
  if (trace->sample.stage == STAGE_FORMAT) account->format_ns += ns;
  if (phase.kind == WORK_COLLECTING) account->collector_ns += ns;

  PackageCost *const cost = cost_of(account, bill.package);
  cost->ns[bill.kind] += ns;
  tally_add_total(&cost->with_callees, account->samples, ns);
  add_totals(account);
  if (lua) add_lua(account, lua);
  if (!lua && phase.name) {
    TallyEntry *const entry = tally_entry(&account->phases, (Subject){.name = phase.name}, 0);
    entry->self_ns += ns;
    if (bill.package == PACKAGE_ENGINE) entry->count += ns;
  }
  if (trace_text(trace, bill.cause.name)[0] == '\\' && !lua) {
    TallyEntry *const entry = tally_entry(&account->macros, bill.cause, bill.package);
    entry->self_ns += ns;
    tally_add_total(entry, account->samples, ns);
  }

  // A collection falls on whatever allocates next, which is not its cause.
  const uint32_t cause = tally_index(
      &account->causes, phase.kind == WORK_COLLECTING ? (Subject){.name = phase.name} : bill.cause,
      bill.package);
  const uint32_t place = tally_index(
      &account->places, phase.kind == WORK_OVERHEAD ? (Subject){0} : document_place(trace), 0);
  account->places.entries.items[place].self_ns += ns;
  charge_pages(account, (Charge){.cause = cause,
                                 .place = place,
                                 .package = bill.package & INT32_MAX,
                                 .is_lua = lua != NULL});
}

Name cause_label(Account *account, uint32_t cause) {
  Trace *const trace = account->trace;
  const Subject subject = account->causes.entries.items[cause].subject;
  const char *const name = trace_text(trace, subject.name);
  const char *const file = trace_file_name(trace, subject.file);
  if (!subject.name && subject.file) return names_format(&trace->names, "loading %s", file);
  if (!subject.file || (name[0] == '\\' && strcmp(name, "\\directlua") != 0)) return subject.name;
  return subject.line ? names_format(&trace->names, "%s (%s:%u)", name, file, subject.line)
                      : names_format(&trace->names, "loading %s", file);
}
