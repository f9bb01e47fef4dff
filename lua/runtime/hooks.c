// The engine's hooks, each of which calls one Lua function by LuaTeX's rules.
#include "lua/api/api.h"
#include "lua/runtime/doomed.h"
#include "lua/runtime/soundness.h"

#define AS_HOOK_NAME(enumerator, name) name,
static const char *const hook_names[] = {HOOKS(AS_HOOK_NAME) NULL};

typedef struct {
  Hook hook;
  Node list, second; // in, and out
  const char *text;
  int32_t number;
  const FilterArguments *arguments;
  uint64_t edits; // as the call began
} HookCall;

static void verify(void *context, Node list) {
  soundness_start(context);
  soundness_check_engine(context);
  soundness_check(context, list, NO_NODE, CHECK_AND_RELINK);
}

void hooks_settle(lua_State *lua) {
  Script *const script = script_of(lua);
  script->running = lua;
  script->fresh_copy = NO_NODE;
  doomed_free_all(lua);
  if (!script->edits) return;
  script->engine->hooks.verify = verify;
  verify(script, NO_NODE);
}

// `list` goes back to the engine. Returns whether anything may have changed.
static bool hand_back(lua_State *lua, HookCall *call, Node list) {
  Script *const script = script_of(lua);
  script->running = lua;
  script->fresh_copy = NO_NODE;
  doomed_free_all(lua);
  if (list == call->list && script->edits == call->edits) return false;
  script->engine->hooks.verify = verify;
  verify(script, list);
  call->list = list;
  return true;
}

static Api push_callback(lua_State *lua, const HookCall *call) {
  push_table(lua, TABLE_HOOKS);
  lua_rawgeti(lua, -1, call->hook + 1);
  lua_replace(lua, 1);
  return (Api){lua, false};
}

// Leaves the results from index 1 on.
static void call_callback(lua_State *lua, int results) {
  lua_call(lua, lua_gettop(lua) - 1, results);
}

// The hooks that the engine must call for the watcher's sake.
static uint32_t watched_hooks(const Script *script) {
  return script->watcher && script->watcher->handing_over
             ? 1U << HOOK_LINEBREAK | 1U << HOOK_BUILDPAGE | 1U << HOOK_PRE_OUTPUT
             : 0;
}

static void hand_over(const Script *script, Hook hook, Node list) {
  if (UNLIKELY(watched_hooks(script) >> hook & 1) && list)
    script->watcher->handing_over(script->watcher->context, hook, list);
}

static void run(Script *script, ScriptWork *work, HookCall *call) {
  if (call->hook < HOOK_COUNT && !(script->lua_hooks >> call->hook & 1)) return;
  Engine *const engine = script->engine;
  const Phase resumed = engine_phase(engine, PHASE_LUA);
  engine->counters.lua_callbacks++;
  call->edits = script->edits;
  Error error;
  const bool done = script_protect(script, work, call, &error);
  if (!done && script->depth) { // Lua called the engine, and gets the message as it is
    lua_pushstring(script->running, error.message);
    lua_error(script->running);
  }
  if (!done)
    pool_fail(&engine->pool, "%s (in %s)", error.message,
              call->hook < HOOK_COUNT ? hook_names[call->hook] : "\\directlua");
  if (resumed != PHASE_COUNT) engine_phase(engine, resumed);
}

static Node returned_list(lua_State *lua) {
  if (!is_userdata_node(lua, 1))
    api_fail(lua, "the callback returned %s%s, not a node list", lua_isnil(lua, 1) ? "" : "a ",
             luaL_typename(lua, 1));
  return api_list_node((Api){lua, false}, 1);
}

static void do_pass(lua_State *lua, void *argument) {
  HookCall *const call = argument;
  const Api api = push_callback(lua, call);
  api_push_node(api, call->second);
  api_push_node(api, (Node)call->number);
  call_callback(lua, 0);
  if (hand_back(lua, call, NO_NODE)) soundness_check_discs(script_of(lua), call->second);
}

static void pass(void *context, Hook hook, Node head, Node tail) {
  run(context, do_pass, &(HookCall){.hook = hook, .second = head, .number = (int32_t)tail});
}

static void push_filter_arguments(Api api, Hook hook, const FilterArguments *arguments) {
  lua_pushstring(api.lua, arguments->group);
  if (hook == HOOK_PRE_LINEBREAK || hook == HOOK_POST_LINEBREAK) return;
  lua_pushinteger(api.lua, arguments->size);
  lua_pushstring(api.lua, arguments->mode == PACK_EXACTLY ? "exactly" : "additional");
  if (hook != HOOK_HPACK) lua_pushinteger(api.lua, arguments->max_depth);
  lua_pushliteral(api.lua, "TLT");
  api_push_node(api, arguments->attributes);
}

static void do_filter(lua_State *lua, void *argument) {
  HookCall *const call = argument;
  const Api api = push_callback(lua, call);
  api_push_node(api, call->list);
  push_filter_arguments(api, call->hook, call->arguments);
  call_callback(lua, 1);
  Node list = call->list;
  if (!lua_isboolean(lua, 1)) {
    // Only a paragraph cannot do without its list.
    list = lua_isnil(lua, 1) && call->hook != HOOK_PRE_LINEBREAK ? NO_NODE : returned_list(lua);
  } else if (!lua_toboolean(lua, 1)) {
    script_of(lua)->edits++;
    list_free(pool_of(lua), list);
    list = NO_NODE;
  }
  if (hand_back(lua, call, list) && call->hook == HOOK_PRE_LINEBREAK)
    soundness_check_discs(script_of(lua), list);
}

static Node filter(void *context, Hook hook, Node list, const FilterArguments *arguments) {
  HookCall call = {.hook = hook, .list = list, .arguments = arguments};
  run(context, do_filter, &call);
  hand_over(context, hook, call.list);
  return call.list;
}

static void do_linebreak(lua_State *lua, void *argument) {
  HookCall *const call = argument;
  api_push_node(push_callback(lua, call), call->list);
  lua_pushboolean(lua, false);
  call_callback(lua, 1);
  call->second = is_userdata_node(lua, 1) ? returned_list(lua) : NO_NODE;
  if (hand_back(lua, call, call->second ? call->second : call->list) && !call->second)
    soundness_check_discs(script_of(lua), call->list);
}

static Node linebreak(void *context, Node list) {
  HookCall call = {.hook = HOOK_LINEBREAK, .list = list};
  run(context, do_linebreak, &call);
  if (!call.second) hand_over(context, HOOK_LINEBREAK, list);
  return call.second;
}

static void do_hpack_quality(lua_State *lua, void *argument) {
  HookCall *const call = argument;
  const Node box = call->list;
  const Api api = push_callback(lua, call);
  lua_pushstring(lua, call->text);
  lua_pushinteger(lua, call->number);
  api_push_node(api, box);
  lua_pushinteger(lua, 0); // the first and last lines of input, which a text does not have
  lua_pushinteger(lua, 0);
  call_callback(lua, 1);
  call->second = is_userdata_node(lua, 1) ? returned_list(lua) : NO_NODE;
  if (call->second) script_of(lua)->edits++;
  if (!hand_back(lua, call, box)) return;
  if (node_type(pool_of(lua), box) != NODE_HLIST || node_next(pool_of(lua), box))
    api_fail(lua, "the box that is being packed was freed, or linked to another node");
  soundness_check(script_of(lua), call->second, NO_NODE, CHECK_AND_RELINK);
}

static Node hpack_quality(void *context, Node box, PackQuality quality) {
  HookCall call = {
      .hook = HOOK_HPACK_QUALITY, .list = box, .text = quality.incident, .number = quality.detail};
  run(context, do_hpack_quality, &call);
  return call.second;
}

static void do_append_to_vlist(lua_State *lua, void *argument) {
  HookCall *const call = argument;
  api_push_node(push_callback(lua, call), call->list);
  lua_pushstring(lua, call->text);
  lua_pushinteger(lua, call->number);
  lua_pushboolean(lua, false);
  call_callback(lua, 2);
  if (lua_type(lua, 2) == LUA_TNUMBER) call->number = api_dimension(lua, 2);
  hand_back(lua, call, lua_isnil(lua, 1) ? NO_NODE : returned_list(lua));
}

static Node append_to_vlist(void *context, Node box, const char *location, scaled *prev_depth) {
  HookCall call = {
      .hook = HOOK_APPEND_TO_VLIST, .list = box, .text = location, .number = *prev_depth};
  run(context, do_append_to_vlist, &call);
  *prev_depth = call.number;
  return call.list;
}

static void do_new_graf(lua_State *lua, void *argument) {
  enum { VERTICAL_MODE = 1 };
  HookCall *const call = argument;
  push_callback(lua, call);
  lua_pushinteger(lua, VERTICAL_MODE);
  lua_pushboolean(lua, true);
  call_callback(lua, 1);
  call->number = lua_toboolean(lua, 1);
  hand_back(lua, call, NO_NODE);
}

static bool new_graf(void *context) {
  HookCall call = {.hook = HOOK_NEW_GRAF};
  run(context, do_new_graf, &call);
  return call.number;
}

static void do_notify(lua_State *lua, void *argument) {
  HookCall *const call = argument;
  const Api api = push_callback(lua, call);
  if (call->second) api_push_node(api, call->second);
  if (call->text) lua_pushstring(lua, call->text);
  call_callback(lua, 0);
  hand_back(lua, call, NO_NODE);
}

static void notify(void *context, Hook hook, const char *reason) {
  run(context, do_notify, &(HookCall){.hook = hook, .text = reason});
  const Engine *const engine = ((const Script *)context)->engine;
  hand_over(context, hook, node_next(&engine->pool, engine->contributions.head));
}

// LuaTeX links the node only afterwards, so it has no prev meanwhile.
static void insert_local_par(void *context, Node local_par) {
  Engine *const engine = ((Script *)context)->engine;
  node_set_prev(&engine->pool, local_par, NO_NODE);
  run(context, do_notify,
      &(HookCall){.hook = HOOK_INSERT_LOCAL_PAR, .second = local_par, .text = "new_graf"});
  node_couple(&engine->pool, engine->horizontal, node_next(&engine->pool, engine->horizontal));
}

typedef struct {
  HookCall call;
  const char *name;
  size_t length;
} CodeCall;

static void do_run_code(lua_State *lua, void *argument) {
  CodeCall *const code = argument;
  push_internal(lua, "run_code");
  if (luaL_loadbufferx(lua, code->call.text, code->length, lua_pushfstring(lua, "=%s", code->name),
                       "t"))
    lua_error(lua);
  lua_remove(lua, -2);
  call_callback(lua, 1);
  size_t length = 0;
  const char *const printed = luaL_checklstring(lua, 1, &length);
  Buffer *const text = &script_of(lua)->printed;
  buffer_clear(text);
  buffer_append(text, printed, length);
  if (text->failed) api_fail(lua, "out of memory");
  hand_back(lua, &code->call, NO_NODE);
}

static const char *run_code(void *context, const char *name, const char *code, size_t *length) {
  Script *const script = context;
  CodeCall call = {{.hook = HOOK_COUNT, .text = code}, name, *length};
  run(script, do_run_code, &call.call);
  *length = script->printed.length;
  return buffer_text(&script->printed);
}

void hooks_attach(Script *script) {
  script->engine->hooks = (Hooks){.context = script,
                                  .active = watched_hooks(script),
                                  .pass = pass,
                                  .filter = filter,
                                  .linebreak = linebreak,
                                  .hpack_quality = hpack_quality,
                                  .append_to_vlist = append_to_vlist,
                                  .new_graf = new_graf,
                                  .insert_local_par = insert_local_par,
                                  .notify = notify,
                                  .run_code = run_code};
}

// (name, function or false or nil): returns whether the engine has such a hook.
static int api_internal_set_hook(Api api) {
  lua_State *const lua = api.lua;
  Script *const script = script_of(lua);
  Engine *const engine = script->engine;
  const char *const name = luaL_checkstring(lua, 1);
  Hook hook = 0;
  while (hook < HOOK_COUNT && strcmp(name, hook_names[hook]) != 0) hook++;
  if (hook == HOOK_COUNT) return api_return_boolean(api, false);
  lua_settop(lua, 2);
  const bool is_pass = hook <= HOOK_KERNING;
  if (is_pass && !lua_isnil(lua, 2) && engine->options.passes == PASSES_FUSED)
    api_fail(lua, "fused passes have no '%s' step to replace: use --passes separate", name);
  if (is_pass && !lua_isnil(lua, 2) && engine_hyphenates_on_demand(&engine->options))
    api_fail(lua, "--hyphenate needed sets words again, without the '%s' callback", name);
  const uint32_t bit = 1U << hook;
  const bool is_off = is_pass && lua_isboolean(lua, 2);
  script->lua_hooks = (script->lua_hooks & ~bit) | (lua_isfunction(lua, 2) ? bit : 0);
  engine->hooks.active = script->lua_hooks | watched_hooks(script);
  engine->hooks.disabled = (engine->hooks.disabled & ~bit) | (is_off ? bit : 0);
  push_table(lua, TABLE_HOOKS);
  lua_insert(lua, 2);
  lua_rawseti(lua, 2, hook + 1);
  return api_return_boolean(api, true);
}

// The upvalues are the callback's name, the description and the function.
static int call_watched(lua_State *lua) {
  const FilterCall call = {lua_tostring(lua, lua_upvalueindex(1)),
                           lua_tostring(lua, lua_upvalueindex(2)), lua_gettop(lua)};
  const int kept = call.argument_count + 1;
  luaL_checkstack(lua, kept + LUA_MINSTACK, NULL);
  lua_pushvalue(lua, lua_upvalueindex(3));
  lua_insert(lua, 1);
  WATCH(lua, entering, lua, &call);
  for (int index = 1; index <= kept; index++) lua_pushvalue(lua, index);
  lua_call(lua, call.argument_count, LUA_MULTRET);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  script_of(lua)->running = lua;
  WATCH(lua, leaving, lua, &call);
  return lua_gettop(lua) - kept;
}

// (callback, description, function): the function to call in its place.
static int api_internal_watched(Api api) {
  const FilterCall call = {luaL_checkstring(api.lua, 1), luaL_checkstring(api.lua, 2), 0};
  lua_settop(api.lua, 3);
  WATCH(api.lua, registering, api.lua, &call);
  if (script_of(api.lua)->watcher) lua_pushcclosure(api.lua, call_watched, 3);
  return 1;
}

static int api_internal_trust_links(Api api) {
  script_of(api.lua)->engine->hooks.trusts_links = lua_toboolean(api.lua, 1);
  return 0;
}

static int api_tsbench_replace_japanese_spacing(Api api) {
  script_of(api.lua)->engine->hooks.replace_japanese_spacing =
      lua_isnone(api.lua, 1) || lua_toboolean(api.lua, 1);
  return 0;
}

#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(internal, set_hook)                                                                           \
  IN(internal, watched) IN(internal, trust_links) IN(tsbench, replace_japanese_spacing)
DEFINE_LIBRARY(callbacks, FUNCTIONS)
