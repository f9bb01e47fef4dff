// A Lua state with LuaTeX's API, attached to one engine's hooks.
#pragma once

#include "engine/engine.h"

typedef enum { CALLBACKS_NONE, CALLBACKS_EMPTY, CALLBACKS_SPACING, CALLBACKS_ALL } Callbacks;
typedef enum { API_DIRECT, API_USERDATA, API_BULK } NodeApi;
typedef enum { GC_INCREMENTAL, GC_GENERATIONAL, GC_OFF } Collector;
typedef enum { LUA_HEAP_POOLED, LUA_HEAP_MALLOC } LuaHeap;

typedef struct {
  Callbacks callbacks; // the bundled ones, loaded before the plugins
  NodeApi api;
  Collector collector;
  LuaHeap heap;
  const char *const *plugins;
  size_t plugin_count;
  const char *job_name;
  bool shell_escape;
  bool quiet;                    // drops what plugins print, for every round but one
  const struct Watcher *watcher; // see lua/watcher.h; NULL for none
} ScriptOptions;

typedef struct Script Script;

// Loads the callbacks and plugins, which counts as start-up. The engine's storage must be guarded
// and, for a user's plugin, have attributes.
Script *script_open(Engine *engine, const ScriptOptions *options, Error *error);
// Before engine_free.
void script_close(Script *script);

// Runs one more plugin, given as text. `name` is a chunk name, such as "=spec". Not during a run.
bool script_load_text(Script *script, const char *name, const char *text, size_t length,
                      Error *error);

// What Lua's heap holds now.
size_t script_memory_bytes(const Script *script);
// Of that, what Lua's objects take, garbage included. Only a collection lowers it by much.
size_t script_object_bytes(const Script *script);

// Calls `visit` for each API function that has been called, such as "node.direct.getnext".
void script_each_call_count(const Script *script,
                            void (*visit)(void *context, const char *name, uint64_t calls),
                            void *context);
