// The C functions of a sample: their names, and the phase of the engine that they show.
#pragma once

#include "bench/probed/symbols.h"
#include "bench/probed/trace.h"

typedef enum {
  WORK_UNKNOWN,
  WORK_COMMANDS,    // what macros ask for
  WORK_TYPESETTING, // the engine's own, unless a package asked for it
  WORK_OVERHEAD,    // the engine's own, whoever asked
  WORK_COLLECTING,
} WorkKind;

typedef struct {
  Name name;
  WorkKind kind;
} EnginePhase;

typedef struct {
  Symbols functions, api;
  Map phase_of_function;
  ARRAY(EnginePhase) phases;
  bool knows_collector;
  // Of the latest sample, from the outermost. Lua's frames stand before `first_under_lua`.
  ARRAY(Name) stack;
  size_t first_under_lua;
  EnginePhase phase;
} Native;

void native_init(Native *native, Trace *trace);
void native_free(Native *native);
// For RECORD_OBJECT, RECORD_API and RECORD_COLLECTOR.
void native_take_code(Native *native, Trace *trace, RecordKind kind, const CodeRecord *code);
void native_take_sample(Native *native, Trace *trace, const SampleRecord *sample);
// The name by which Lua knows a FRAME_C; 0 if it has none.
Name native_api_name(Native *native, const Frame *frame);
