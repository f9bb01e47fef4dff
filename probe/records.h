// What the probe tells tsbench: a file of records, each a RecordHead and then its body. Both sides
// come from one build, so the format has no version.
#pragma once

#include "lua/inspect/losses.h"

#include <stdint.h>

// The settings that tsbench gives the probe, through the environment.
#define PROBE_LIBRARY_VARIABLE "TSBENCH_PROBE"   // what the preloaded library loads into LuaTeX
#define PROBE_RECORDS_VARIABLE "TSBENCH_RECORDS" // the folder for each run's file
#define PROBE_MIRROR_VARIABLE "TSBENCH_MIRROR"   // see base/mirror.h
#define PROBE_NO_SHELL_VARIABLE                                                                    \
  "TSBENCH_NO_SHELL" // for ConTeXt, which turns shell escape on itself
// Turns the checker on: the milliseconds that a filter may take, and then, each after a line feed,
// the installed files and folders whose lines are to be counted.
#define PROBE_CHECK_VARIABLE "TSBENCH_CHECK"

enum { RECORD_ALIGNMENT = 8, LONGEST_TEXT_BYTES = 4096 };

// Texts, functions and filters are each numbered from 1 in the order of their records, and a
// record names only those before it. Equal texts may have several numbers.
typedef uint32_t TextId;

typedef enum {
  RECORD_TEXT,       // the bytes and a NUL
  RECORD_ENGINE,     // EngineRecord; again when more is known
  RECORD_OMISSION,   // TextRecord: what the probe leaves out, and why
  RECORD_OBJECT,     // CodeRecord: a loaded program or library; `name` is its path
  RECORD_API,        // CodeRecord: a C function that Lua can call, at `low`
  RECORD_COLLECTOR,  // CodeRecord: a function of Lua's collector
  RECORD_FILE,       // FileRecord
  RECORD_FUNCTION,   // FunctionRecord
  RECORD_FILTER,     // FilterRecord
  RECORD_CALLS,      // CallsRecord
  RECORD_FONT,       // FontRecord
  RECORD_PAGE,       // PageRecord
  RECORD_CACHE,      // TextRecord: the path of a cache that the run had to build
  RECORD_SAMPLE,     // SampleRecord, its Frames, and its C addresses from the innermost
  RECORD_COLLECTING, // CallRecord and its Frames: a filter calls collectgarbage
  RECORD_COMPILING,  // likewise for load and its kin
  RECORD_FINDING,    // FindingRecord
  RECORD_REPEAT,     // RepeatRecord
  RECORD_COVERAGE,   // CoverageRecord and its InstructionCounts
  RECORD_CHECKED,    // CheckedRecord
  RECORD_END,        // EndRecord
} RecordKind;

typedef struct {
  uint32_t kind, bytes; // of the body, which is then padded to RECORD_ALIGNMENT
} RecordHead;

static inline uint64_t record_padded(uint64_t bytes) {
  return (bytes + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
}

// A line of a file that TeX reads. With no file, it is not known, or it is the format's. Code in a
// hook has only its package's name in brackets for a file, and no line.
typedef struct {
  TextId file;
  uint32_t line;
} Place;

typedef struct {
  TextId banner, folder, format, job;
  int32_t process;
} EngineRecord;

typedef struct {
  TextId text;
} TextRecord;

typedef struct {
  uint64_t low, high, base;
  TextId name;
} CodeRecord;

typedef struct {
  TextId path, parent; // TeX was reading `parent` when it opened `path`
} FileRecord;

typedef struct {
  TextId source; // as Lua has it: "@" and a path, or the name of a chunk
  uint32_t line; // where it is defined; 0 for a whole chunk
  // These two tell it from the others in its chunk, which for \directlua are all on line 1.
  uint32_t ordinal, instructions;
  // When it was compiled: where the running macro was defined, and what was being read.
  Place macro, reading;
} FunctionRecord;

typedef struct {
  TextId callback, description; // the latter only from luatexbase
  uint32_t function;            // 0 for one in C
} FilterRecord;

typedef struct {
  uint64_t calls; // so far
  uint32_t filter;
} CallsRecord;

typedef struct {
  uint64_t ns;
  TextId name;
  int32_t size; // in scaled points; or, below 0, minus a magnification in thousandths
} FontRecord;

#define NOT_COUNTED UINT64_MAX

// A page has been shipped out.
typedef struct {
  uint64_t clock_ns;
  uint64_t callbacks; // so far
  uint64_t live_nodes;
} PageRecord;

typedef enum { STAGE_FORMAT, STAGE_PREAMBLE, STAGE_BODY } Stage;

typedef enum {
  FRAME_FILE,   // `place` is being read
  FRAME_MACRO,  // `id` is its name, and `place` where it was defined
  FRAME_OUTPUT, // the output routine starts here
  FRAME_LUA,    // `id` is the function, at `line` and `instruction`
  FRAME_C,      // a C function that Lua called, at `address`
  FRAME_FILTER, // `id` is the filter
} FrameKind;

// A stack goes from the outermost frame inwards: TeX's first, and then Lua's.
typedef struct {
  uint16_t kind;
  // The macro's name was handed to its definition, as by \newcommand or through \csname, so `place`
  // is only what TeX was reading then.
  uint16_t is_defined_by_proxy;
  uint32_t id;
  union {
    Place place;
    struct {
      uint32_t line, instruction;
    };
    uint64_t address;
  };
} Frame;

// It stands for the time since the sample before.
typedef struct {
  uint64_t clock_ns, ns;            // `ns` leaves out the time that other programs held the core
  uint32_t files_opened, callbacks; // so far
  uint16_t stage, frames, addresses;
} SampleRecord;

typedef struct {
  uint64_t code_hash; // of what is compiled; else 0
  uint16_t frames;
} CallRecord;

typedef enum {
  RELATION_MADE,
  RELATION_FREED,
  RELATION_FIRST_LINKED,
  RELATION_LINKED,
  RELATION_UNLINKED,
  RELATION_RAISED,
  RELATION_COUNT
} Relation;

// Each frame is a FRAME_LUA, or has the id 0. The site of code that fails to compile is a
// FRAME_MACRO.
typedef struct {
  LossCounts loss; // of a leak
  Frame site, related[RELATION_COUNT];
  uint32_t kind, refusal; // a FindingKind, unless there is a Refusal
  TextId text;            // the message; for a refusal or a leak, the node's name
  TextId words;
  uint32_t filter, page; // the page is 0 in the preamble
  Place reading;
} FindingRecord;

typedef struct {
  uint32_t finding; // from 1, in the order of their records
} RepeatRecord;

typedef struct {
  uint32_t function, first, instructions; // a long function takes several records
} CoverageRecord;

typedef struct {
  uint32_t line, count;
} InstructionCount;

typedef enum {
  CHECKED_NOTHING, // the engine is not understood
  CHECKED_SO_FAR,
  CHECKED_ALL,
  CHECKED_UNTIL_MISTAKE, // the last finding
  CHECKED_NO_FORMAT,     // the run only makes one
} Extent;

typedef struct {
  uint32_t extent;
} CheckedRecord;

typedef struct {
  int32_t signal; // that ends the run, or 0
} EndRecord;
