#include "probe/lua_stack.h"

#include "probe/guard.h"
#include "probe/lua53.h"
#include "probe/stream.h"
#include "probe/tex_stack.h"

#include <dlfcn.h>
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

enum {
  LUA_VERSION_KNOWN = 503,
  THREAD_LIMIT = 16, // coroutines that resume each other
  CALL_LIMIT = 200,
  DEEPEST_CALL = 20000, // or a sample would last until the next
  LONGEST_CHUNK_NAME_BYTES = 80,
};

// The probe's notes on a prototype lie behind it, in the same block, and so end with it.
typedef struct {
  Prototype prototype;
  uintptr_t seal; // tells it from one that was made before the probe came
  PrototypeNotes notes;
} NotedPrototype;

static struct {
  const Thread *main;
  lua_Alloc allocate;
  void (*on_compile)(void);
  lua_CFunction filter_runner;
  uint32_t functions, ordinal;
  PrototypeNotes latest;
} watched;

static uintptr_t seal_of(const NotedPrototype *noted) {
  return ~(uintptr_t)noted;
}

// Lua's compiler starts by pushing a closure that has no prototype yet, and a table.
static bool is_starting_chunk(void) {
  const Value *const closure = watched.main->top - 2;
  return closure > watched.main->call->function && value_tag(closure) == TAG_LUA_CLOSURE &&
         !((const Closure *)closure->object)->prototype;
}

static __attribute__((noinline)) void *allocate_prototype(void *context) {
  const size_t notes = sizeof(NotedPrototype) - sizeof(Prototype);
  // The engine counts the difference of the two sizes, so its figure stays as it was.
  NotedPrototype *const noted =
      watched.allocate(context, NULL, TAG_PROTOTYPE + notes, sizeof *noted);
  if (!noted) return NULL;
  samples_hold();
  watched.on_compile();
  watched.ordinal = is_starting_chunk() ? 0 : watched.ordinal + 1;
  noted->seal = seal_of(noted);
  noted->notes = (PrototypeNotes){.ordinal = watched.ordinal};
  tex_stack_places(&noted->notes.macro, &noted->notes.reading);
  watched.latest = noted->notes;
  samples_release();
  return noted;
}

// For a new object, Lua gives its type in place of the old size.
static void *allocate(void *context, void *block, size_t old_bytes, size_t bytes) {
  if (old_bytes == TAG_PROTOTYPE && !block && bytes == sizeof(Prototype))
    return allocate_prototype(context);
  return watched.allocate(context, block, old_bytes, bytes);
}

static size_t string_length(const String *string) {
  return string->tag == TAG_SHORT_STRING ? string->short_length : string->long_length;
}

static TextId source_id(const String *source) {
  if (!source) return 0;
  const size_t length = string_length(source);
  const bool is_whole = source->bytes[0] == '@' || length < LONGEST_CHUNK_NAME_BYTES;
  return stream_bytes(source->bytes, is_whole ? length : LONGEST_CHUNK_NAME_BYTES);
}

const PrototypeNotes *lua_latest_notes(void) {
  return &watched.latest;
}

PrototypeNotes *lua_notes(const Prototype *prototype) {
  NotedPrototype *const noted = (NotedPrototype *)prototype;
  return noted->seal == seal_of(noted) ? &noted->notes : NULL;
}

uint32_t lua_prototype_id(const Prototype *prototype) {
  PrototypeNotes *const notes = lua_notes(prototype);
  if (notes && notes->id) return notes->id;
  FunctionRecord record = {source_id(prototype->source), (uint32_t)prototype->first_line,
                           .instructions = (uint32_t)prototype->instruction_count};
  if (notes) {
    record.ordinal = notes->ordinal;
    record.macro = notes->macro;
    record.reading = notes->reading;
    notes->id = watched.functions + 1;
  }
  STREAM_WRITE(RECORD_FUNCTION, record);
  return ++watched.functions;
}

uint32_t lua_function_id(lua_State *lua, int index) {
  if (!watched.main || lua_type(lua, index) != LUA_TFUNCTION || lua_iscfunction(lua, index))
    return 0;
  return lua_prototype_id(((const Closure *)lua_topointer(lua, index))->prototype);
}

static void push_call(Stack *stack, const Call *call) {
  const Value function = *call->function;
  const Closure *const closure = function.object;
  if (value_tag(&function) == TAG_C_FUNCTION) {
    stack_push(stack, (Frame){FRAME_C, .address = (uintptr_t)function.function});
  } else if (value_tag(&function) == TAG_C_CLOSURE && closure->function == watched.filter_runner) {
    const lua_Integer filter = closure->upvalues[closure->upvalue_count - 1].integer;
    stack_push(stack, (Frame){FRAME_FILTER, .id = (uint32_t)filter});
  } else if (value_tag(&function) == TAG_C_CLOSURE) {
    stack_push(stack, (Frame){FRAME_C, .address = (uintptr_t)closure->function});
  } else if (value_tag(&function) == TAG_LUA_CLOSURE && closure->tag == TAG_LUA_CLOSURE &&
             closure->prototype->tag == TAG_PROTOTYPE) {
    const uint32_t instruction = instruction_before(closure->prototype, call->next_instruction);
    stack_push(stack, (Frame){FRAME_LUA, .id = lua_prototype_id(closure->prototype),
                              .line = line_of(closure->prototype, instruction),
                              .instruction = instruction});
  }
}

static const Thread *active_thread(const Value *value) {
  const Thread *const thread = value->object;
  return value_tag(value) == LUA_TTHREAD && thread->status == LUA_OK && thread->call->previous
             ? thread
             : NULL;
}

// coroutine.wrap keeps its thread as an upvalue, and coroutine.resume takes it as an argument.
static const Thread *resumed_by(const Thread *thread) {
  const Value *const function = thread->call->function;
  if (value_tag(function) == TAG_C_CLOSURE)
    return active_thread(((const Closure *)function->object)->upvalues);
  return value_tag(function) == TAG_C_FUNCTION && function + 1 < thread->top
             ? active_thread(function + 1)
             : NULL;
}

static size_t find_threads(const Thread *threads[THREAD_LIMIT]) {
  size_t count = 0;
  for (const Thread *thread = watched.main; thread && count < THREAD_LIMIT;
       thread = resumed_by(thread)) {
    for (size_t index = 0; index < count; index++)
      if (threads[index] == thread) return count;
    threads[count++] = thread;
  }
  return count;
}

lua_State *lua_running_thread(void) {
  const Thread *threads[THREAD_LIMIT];
  const size_t count = find_threads(threads);
  return count ? (lua_State *)threads[count - 1] : NULL;
}

// Of a deep recursion this keeps the innermost calls, and the filters that they run under.
void lua_stack_gather(Stack *stack) {
  const Thread *threads[THREAD_LIMIT];
  const size_t first = stack->count;
  size_t calls = 0;
  for (size_t index = find_threads(threads); index-- > 0;)
    for (const Call *call = threads[index]->call; call->previous && calls < DEEPEST_CALL;
         call = call->previous)
      if (calls++ < CALL_LIMIT || value_tag(call->function) == TAG_C_CLOSURE)
        push_call(stack, call);
  stack_reverse_from(stack, first);
}

void lua_stack_start(lua_State *lua, void (*on_compile)(void), lua_CFunction filter_runner) {
  void *context = NULL;
  watched.allocate = lua_getallocf(lua, &context);
  watched.on_compile = on_compile;
  watched.filter_runner = filter_runner;
  watched.main = (const Thread *)lua;
  lua_setallocf(lua, allocate, context);
}

typedef struct {
  const Thread *thread;
  bool is_understood;
} Trial;

static const char TRIAL_SOURCE[] = "=trial";
static const char TRIAL_CODE[] = "local look = ...\nlocal function f()\nlook()\nend\nf()";
static int look_at_caller(lua_State *lua);

static void read_trial(void *context) {
  Trial *const trial = context;
  const Call *const own = trial->thread->call, *const caller = own->previous;
  const Closure *const closure = own->function->object, *const above = caller->function->object;
  if (value_tag(own->function) != TAG_C_CLOSURE || closure->function != look_at_caller ||
      closure->upvalues[0].object != trial || value_tag(caller->function) != TAG_LUA_CLOSURE)
    return;
  const Prototype *const prototype = above->prototype;
  trial->is_understood =
      prototype->tag == TAG_PROTOTYPE && prototype->first_line == 2 &&
      line_of(prototype, instruction_before(prototype, caller->next_instruction)) == 3 &&
      string_length(prototype->source) == strlen(TRIAL_SOURCE) &&
      !strcmp(prototype->source->bytes, TRIAL_SOURCE);
}

static int look_at_caller(lua_State *lua) {
  guarded(read_trial, lua_touserdata(lua, lua_upvalueindex(1)));
  return 0;
}

bool lua_stack_is_understood(void) {
  // LuaJIT lacks much of 5.3's interface, and nothing may be called that is not there.
  if (!dlsym(RTLD_DEFAULT, "lua_rotate") || *lua_version(NULL) != LUA_VERSION_KNOWN) return false;
  lua_State *const lua = luaL_newstate();
  Trial trial = {(const Thread *)lua, false};
  if (lua && luaL_loadbuffer(lua, TRIAL_CODE, strlen(TRIAL_CODE), TRIAL_SOURCE) == LUA_OK) {
    lua_pushlightuserdata(lua, &trial);
    lua_pushcclosure(lua, look_at_caller, 1);
    lua_pcall(lua, 1, 0, 0);
  }
  if (lua) lua_close(lua);
  return trial.is_understood;
}
