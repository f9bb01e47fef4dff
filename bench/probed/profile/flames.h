// All the stacks of a run, as one tree.
#pragma once

#include "bench/probed/profile/native.h"

#include <jansson.h>

typedef enum {
  FLAME_STAGE,
  FLAME_FILE,
  FLAME_MACRO,
  FLAME_ENGINE,
  FLAME_FILTER,
  FLAME_LUA
} FlameKind;

typedef struct {
  Name name;
  FileId file; // of a Lua function
  PackageId package;
  uint32_t kind;
} FlameFrame;

typedef struct {
  uint32_t parent, frame; // a parent stands before its children, and counts from 1
  uint64_t self_ns;
} FlameNode;

// A zeroed tree is empty.
typedef struct {
  ARRAY(FlameFrame) frames;
  ARRAY(FlameNode) nodes;
  Map frame_index, node_index;
} Flames;

// Adds the trace's latest sample.
void flames_add(Flames *flames, Trace *trace, Native *native);
// Stacks too rare to be seen go to their callers.
json_t *flames_json(const Flames *flames, Trace *trace);
void flames_free(Flames *flames);
