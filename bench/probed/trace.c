#include "bench/probed/trace.h"

#include "bench/probed/functions.h"
#include "bench/probed/packages.h"
#include "bench/report/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES_TO_MOVE = 8 };

void trace_init(Trace *trace, const char *mirror) {
  *trace = (Trace){.mirror = mirror};
  result_require(ARRAY_PUSH(&trace->texts, 0) && ARRAY_PUSH(&trace->files, (TracedFile){0}) &&
                 ARRAY_PUSH(&trace->functions, (TracedFunction){0}) &&
                 ARRAY_PUSH(&trace->filters, (TracedFilter){0}));
  packages_init(trace);
}

void trace_free(Trace *trace) {
  for (size_t index = 0; index < trace->files.count; index++) {
    buffer_free(&trace->files.items[index].contents);
    free(trace->files.items[index].line_starts.items);
    free(trace->files.items[index].code_lines.items);
  }
  void *const arrays[] = {trace->texts.items,     trace->files.items,     trace->packages.items,
                          trace->functions.items, trace->filters.items,   trace->lines.items,
                          trace->pages.items,     trace->omissions.items, trace->frames.items};
  for (size_t index = 0; index < COUNT_OF(arrays); index++) free(arrays[index]);
  map_free(&trace->file_of_name);
  map_free(&trace->package_of_name);
  map_free(&trace->package_of_bundle);
  map_free(&trace->chunk_functions);
  names_free(&trace->names);
}

static void take_engine(Trace *trace, const EngineRecord *engine) {
  trace->banner = trace_name(trace, engine->banner);
  trace->folder = trace_name(trace, engine->folder);
  trace->format = trace_name(trace, engine->format);
  trace->job = trace_name(trace, engine->job);
  trace->process = engine->process;
  packages_name_kernel(trace);
}

// A sample may catch a frame half written. Such a frame is dropped.
static bool is_sound(const Trace *trace, const Frame *frame) {
  switch (frame->kind) {
  case FRAME_LUA: return frame->id && frame->id < trace->functions.count;
  case FRAME_FILTER: return frame->id && frame->id < trace->filters.count;
  case FRAME_FILE: return trace_file(trace, frame->place.file);
  case FRAME_MACRO: return trace_name(trace, frame->id);
  default: return frame->kind <= FRAME_FILTER;
  }
}

static void take_frames(Trace *trace, const Frame *frames, size_t count) {
  trace->frames.count = 0;
  for (size_t index = 0; index < count; index++)
    if (is_sound(trace, &frames[index])) result_require(ARRAY_PUSH(&trace->frames, frames[index]));
}

static bool take_sample(Trace *trace, const SampleRecord *sample, size_t bytes) {
  if (bytes != sizeof *sample + sample->frames * sizeof(Frame) + sample->addresses * sizeof(void *))
    return false;
  trace->sample = *sample;
  if (sample->stage != STAGE_BODY) trace->callbacks_before_pages = sample->callbacks;
  take_frames(trace, (const Frame *)(sample + 1), sample->frames);
  uint32_t line = 0;
  for (size_t index = 0; index < trace->frames.count; index++)
    if (trace->frames.items[index].kind == FRAME_FILE) line = trace->frames.items[index].place.line;
  const uint64_t position = hash_mix(hash_mix(trace->pages.count, sample->files_opened), line);
  // One sample alone may have caught the input stack half changed.
  trace->samples_elsewhere = position == trace->position ? 0 : trace->samples_elsewhere + 1;
  trace->stalled_ns += sample->ns;
  if (trace->samples_elsewhere == SAMPLES_TO_MOVE) {
    trace->position = position;
    trace->stalled_ns = trace->samples_elsewhere = 0;
  }
  return true;
}

static bool take_filter(Trace *trace, const FilterRecord *record) {
  if (record->function >= trace->functions.count) return false;
  TracedFilter filter = {trace_name(trace, record->callback),
                         trace_name(trace, record->description), record->function, 0};
  if (!filter.description) filter.description = trace->functions.items[filter.function].name;
  result_require(ARRAY_PUSH(&trace->filters, filter));
  return true;
}

static size_t least_bytes(RecordKind kind) {
  static const size_t sizes[] = {[RECORD_TEXT] = 1,
                                 [RECORD_ENGINE] = sizeof(EngineRecord),
                                 [RECORD_OMISSION] = sizeof(TextRecord),
                                 [RECORD_OBJECT] = sizeof(CodeRecord),
                                 [RECORD_API] = sizeof(CodeRecord),
                                 [RECORD_COLLECTOR] = sizeof(CodeRecord),
                                 [RECORD_FILE] = sizeof(FileRecord),
                                 [RECORD_FUNCTION] = sizeof(FunctionRecord),
                                 [RECORD_FILTER] = sizeof(FilterRecord),
                                 [RECORD_CALLS] = sizeof(CallsRecord),
                                 [RECORD_FONT] = sizeof(FontRecord),
                                 [RECORD_PAGE] = sizeof(PageRecord),
                                 [RECORD_CACHE] = sizeof(TextRecord),
                                 [RECORD_SAMPLE] = sizeof(SampleRecord),
                                 [RECORD_COLLECTING] = sizeof(CallRecord),
                                 [RECORD_COMPILING] = sizeof(CallRecord),
                                 [RECORD_FINDING] = sizeof(FindingRecord),
                                 [RECORD_REPEAT] = sizeof(RepeatRecord),
                                 [RECORD_COVERAGE] = sizeof(CoverageRecord),
                                 [RECORD_CHECKED] = sizeof(CheckedRecord),
                                 [RECORD_END] = sizeof(EndRecord)};
  return kind < COUNT_OF(sizes) ? sizes[kind] : SIZE_MAX;
}

bool trace_take(Trace *trace, RecordKind kind, const void *body, size_t bytes) {
  if (bytes < least_bytes(kind)) return false;
  const FileRecord *const file = body;
  const CallsRecord *const calls = body;
  const CallRecord *const call = body;
  switch (kind) {
  case RECORD_TEXT:
    if (((const char *)body)[bytes - 1]) return false;
    result_require(ARRAY_PUSH(&trace->texts, names_add(&trace->names, body)));
    break;
  case RECORD_ENGINE: take_engine(trace, body); break;
  case RECORD_OMISSION:
    result_require(
        ARRAY_PUSH(&trace->omissions, trace_name(trace, ((const TextRecord *)body)->text)));
    break;
  case RECORD_FILE:
    packages_add_file(trace, trace_name(trace, file->path), trace_file(trace, file->parent));
    break;
  case RECORD_FUNCTION: functions_add(trace, body); break;
  case RECORD_FILTER: return take_filter(trace, body);
  case RECORD_CALLS:
    if (calls->filter >= trace->filters.count) return false;
    trace->filters.items[calls->filter].calls = calls->calls;
    break;
  case RECORD_PAGE: result_require(ARRAY_PUSH(&trace->pages, *(const PageRecord *)body)); break;
  case RECORD_CACHE: trace->caches_built++; break;
  case RECORD_SAMPLE: return take_sample(trace, body, bytes);
  case RECORD_COLLECTING:
  case RECORD_COMPILING:
    if (bytes != sizeof *call + call->frames * sizeof(Frame)) return false;
    take_frames(trace, (const Frame *)(call + 1), call->frames);
    break;
  case RECORD_END:
    trace->has_ended = true;
    trace->signal = ((const EndRecord *)body)->signal;
    break;
  default: break;
  }
  return true;
}

uint32_t trace_frame_line(const Trace *trace, const Frame *frame) {
  const TracedFunction *const function = &trace->functions.items[frame->id];
  if (!function->is_in_tex_file) return frame->line;
  return frame->instruction < function->line_count
             ? trace->lines.items[function->first_line + frame->instruction]
             : function->line;
}

// While a document is read, packages define their private macros by proxy all the time. Those
// belong to whoever runs them.
FileId trace_macro_file(const Trace *trace, const Frame *frame) {
  const FileId file = trace_file(trace, frame->place.file);
  return frame->is_defined_by_proxy && trace->files.items[file].is_text &&
                 strpbrk(trace_text(trace, trace_name(trace, frame->id)), "@_:")
             ? 0
             : file;
}

Name trace_filter_name(Trace *trace, const TracedFilter *filter) {
  return names_format(&trace->names, "%s \"%s\"", trace_text(trace, filter->callback),
                      trace_text(trace, filter->description));
}

Name trace_engine(Trace *trace) {
  char name[32], version[32];
  const char *const banner = trace_text(trace, trace->banner);
  return sscanf(banner, "This is %31[^,], Version %31s", name, version) == 2
             ? names_format(&trace->names, "%s %s", name, version)
             : names_add(&trace->names, *banner ? banner : "LuaTeX");
}

void trace_describe_position(const Trace *trace, Buffer *text) {
  if (trace->sample.stage == STAGE_BODY)
    buffer_format(text, "on page %zu", trace->pages.count + 1);
  else
    buffer_append_text(text, "before the first page");
  const Frame *reading = NULL, *macro = NULL, *lua = NULL, *filter = NULL;
  for (const Frame *frame = trace->frames.items; frame < trace->frames.items + trace->frames.count;
       frame++) {
    if (frame->kind == FRAME_FILE) reading = frame;
    if (frame->kind == FRAME_FILTER) filter = frame;
    if (frame->kind == FRAME_MACRO && (!macro || trace_macro_file(trace, frame))) macro = frame;
    if (frame->kind == FRAME_LUA && trace_owner(trace, trace->functions.items[frame->id].file))
      lua = frame;
  }
  if (reading)
    buffer_format(text, ", at %s:%u",
                  trace_file_name(trace, trace_file(trace, reading->place.file)),
                  reading->place.line);
  if (macro) buffer_format(text, ", in \\%s", trace_text(trace, trace_name(trace, macro->id)));
  if (filter)
    buffer_format(text, ", in %s \"%s\"",
                  trace_text(trace, trace->filters.items[filter->id].callback),
                  trace_text(trace, trace->filters.items[filter->id].description));
  if (lua)
    buffer_format(text, ", in Lua at %s:%u",
                  trace_file_name(trace, trace->functions.items[lua->id].file),
                  trace_frame_line(trace, lua));
}
