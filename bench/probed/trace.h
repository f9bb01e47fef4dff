// What the probe has told of one run of LuaTeX, in the user's terms: files, packages, functions and
// filters. Each array has a blank entry at 0, which stands for none.
#pragma once

#include "base/buffer.h"
#include "bench/probed/names.h"
#include "probe/records.h"

typedef uint32_t FileId, PackageId;

typedef enum {
  PACKAGE_UNKNOWN,
  PACKAGE_ENGINE,   // LuaTeX's own C
  PACKAGE_KERNEL,   // the format, and the libraries that all packages go through
  PACKAGE_DOCUMENT, // what the main file defines
  PACKAGE_ORDINARY,
} PackageKind; // each kind but the last is one package, whose id it is

typedef struct {
  Name path;   // absolute, and outside any mirror
  Name shown;  // relative, if it lies below the current folder
  Name bundle; // its folder in a TeX tree; 0 for a file of the user's
  FileId parent;
  PackageId package;
  bool is_text; // a part of the document, and no package's code
  // Read when it is first asked for:
  bool is_read;
  Buffer contents;
  ARRAY(uint32_t) line_starts;
  bool is_scanned;
  ARRAY(uint32_t) code_lines; // those on which a piece of Lua code starts, once it is scanned
} TracedFile;

typedef struct {
  Name name;
  FileId file; // for \directlua, the TeX file that it stands in; 0 if it came from a string
  uint32_t line;
  bool is_chunk, is_in_tex_file;
  uint32_t first_line, line_count; // the stretch of `lines` that has each instruction's
} TracedFunction;

typedef struct {
  Name callback, description;
  uint32_t function;
  uint64_t calls;
} TracedFilter;

typedef struct {
  const char *mirror; // borrowed; NULL if the run has none
  Names names;
  ARRAY(Name) texts; // by TextId
  Name banner, folder, format, job;
  int32_t process;

  ARRAY(TracedFile) files;
  ARRAY(Name) packages;
  ARRAY(TracedFunction) functions;
  ARRAY(TracedFilter) filters;
  ARRAY(uint32_t) lines;
  Map file_of_name, package_of_name, package_of_bundle, chunk_functions;
  FileId main_file;

  ARRAY(PageRecord) pages; // from 0
  ARRAY(Name) omissions;   // likewise
  uint32_t caches_built;
  uint64_t callbacks_before_pages;
  // The latest sample, and how long the run has been at that page and line, opening no file.
  SampleRecord sample;
  ARRAY(Frame) frames;
  uint64_t position, stalled_ns;
  uint32_t samples_elsewhere;
  bool has_ended;
  int32_t signal;
} Trace;

void trace_init(Trace *trace, const char *mirror);
void trace_free(Trace *trace);
// Takes in a record. False for one that is cut short, or names what there is not.
bool trace_take(Trace *trace, RecordKind kind, const void *body, size_t bytes);

static inline Name trace_name(const Trace *trace, TextId text) {
  return text < trace->texts.count ? trace->texts.items[text] : 0;
}

static inline const char *trace_text(const Trace *trace, Name name) {
  return names_text(&trace->names, name);
}

// Of a Place.
static inline FileId trace_file(const Trace *trace, TextId path) {
  return map_get(&trace->file_of_name, trace_name(trace, path));
}

static inline const char *trace_file_name(const Trace *trace, FileId file) {
  return basename(trace_text(trace, trace->files.items[file].path));
}

static inline PackageKind package_kind(PackageId package) {
  return package < PACKAGE_ORDINARY ? package : PACKAGE_ORDINARY;
}

// The package to answer for a file's code; 0 for the kernel's plumbing, and for no file.
static inline PackageId trace_owner(const Trace *trace, FileId file) {
  return trace->files.items[file].package > PACKAGE_KERNEL ? trace->files.items[file].package : 0;
}

// Whether a FRAME_MACRO has a name such as \use_i:nn.
static inline bool trace_is_expl3(const Trace *trace, const Frame *frame) {
  return strchr(trace_text(trace, trace_name(trace, frame->id)), ':');
}

// The line that a FRAME_LUA is at, in its function's file.
uint32_t trace_frame_line(const Trace *trace, const Frame *frame);
// The file whose macro a FRAME_MACRO is; 0 for one of the format, or of no known file.
FileId trace_macro_file(const Trace *trace, const Frame *frame);
// Such as `hpack_filter "colour"`.
Name trace_filter_name(Trace *trace, const TracedFilter *filter);
// Such as "LuaHBTeX 1.15.0".
Name trace_engine(Trace *trace);
// Appends such as "on page 3, at thesis.tex:12, in \slow", from the latest sample.
void trace_describe_position(const Trace *trace, Buffer *text);
