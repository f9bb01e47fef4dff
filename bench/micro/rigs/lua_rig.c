#include "bench/micro/rigs/lua_rig.h"

#include "base/utf8.h"
#include "lua/api/api.h"

typedef struct {
  const Text *text;
  size_t paragraph, offset;
} Reader;

// Paragraphs run on with a space, and the text starts again at its end.
static uint32_t next_character(Reader *reader) {
  const Paragraph *const paragraph = &reader->text->paragraphs[reader->paragraph];
  if (reader->offset == paragraph->length) {
    *reader = (Reader){reader->text, (reader->paragraph + 1) % reader->text->paragraph_count, 0};
    return ' ';
  }
  const char *at = paragraph->bytes + reader->offset;
  const uint32_t character = utf8_next(&at);
  reader->offset = (size_t)(at - paragraph->bytes);
  return character;
}

static Node next_node(const LuaRig *rig, Pool *pool, Reader *reader) {
  uint32_t character = next_character(reader);
  while (character == ' ' && rig->has_no_glue) character = next_character(reader);
  return character == ' ' ? node_make(pool, NODE_GLUE, 0, NO_NODE)
                          : glyph_new(pool, code_of(MAIN_FONT, character), GLYPH_CHARACTER,
                                      pool->default_rules, NO_NODE);
}

static void push_lists(LuaRig *rig, lua_State *lua) {
  Pool *const pool = pool_of(lua);
  Reader reader = {.text = rig->text};
  lua_newtable(lua);
  for (uint32_t index = 0; index < rig->list_count; index++) {
    Node tail = rig->lists[index] = next_node(rig, pool, &reader);
    for (uint32_t count = 1; count < rig->list_nodes; count++, tail = node_next(pool, tail))
      node_couple(pool, tail, next_node(rig, pool, &reader));
    lua_pushinteger(lua, rig->lists[index]);
    lua_rawseti(lua, -2, index + 1);
  }
}

void lua_rig_push(const LuaRig *rig, lua_State *lua, const char *field) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, rig->variants);
  lua_getfield(lua, -1, field);
}

// Pushes a field of the contender's table, and says whether it is there.
static bool push_field(lua_State *lua, const Contender *contender, const char *field) {
  const LuaRig *const rig = contender->context;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, rig->variants);
  lua_rawgeti(lua, -1, (lua_Integer)contender->choice);
  return lua_getfield(lua, -1, field) != LUA_TNIL;
}

typedef struct {
  const Contender *contender;
  Probe *probe;
  json_t *panel;
} Call;

static void call_run(lua_State *lua, void *argument) {
  const Call *const call = argument;
  if (push_field(lua, call->contender, "reset")) lua_call(lua, 0, 0);
  push_field(lua, call->contender, "run");
  lua_pushinteger(lua, call->probe->laps);
  probe_start(call->probe);
  lua_call(lua, 1, 1);
  probe_stop(call->probe);
  call->probe->result = (uint64_t)luaL_checkinteger(lua, -1);
}

static bool run(const Contender *contender, Probe *probe, Error *error) {
  const LuaRig *const rig = contender->context;
  return script_protect(rig->typesetter.script, call_run, &(Call){contender, probe, NULL}, error);
}

static void load_script(lua_State *lua, void *argument) {
  LuaRig *const rig = argument;
  push_internal(lua, "data_folder");
  const char *const path =
      lua_pushfstring(lua, "%s/micro/%s.lua", lua_tostring(lua, -1), rig->script);
  if (luaL_loadfilex(lua, path, "t")) lua_error(lua);
  push_lists(rig, lua);
  lua_newtable(lua);
  set_text_field(lua, "mode", rig->mode);
  set_integer_field(lua, "size", rig->size);
  lua_call(lua, 2, 1);
  const size_t count = lua_rawlen(lua, -1);
  rig->variants = luaL_ref(lua, LUA_REGISTRYINDEX);
  for (size_t index = 1; index <= count; index++, lua_settop(lua, 0)) {
    Contender contender = {.run = run, .context = rig, .choice = index};
    push_field(lua, &contender, "label");
    contender.label = luaL_checkstring(lua, -1); // its table keeps it alive
    push_field(lua, &contender, "laps");
    contender.laps = (uint32_t)lua_tointeger(lua, -1);
    race_enter(rig->race, contender);
  }
}

bool lua_rig_open(LuaRig *rig, const Lab *lab, Race *race) {
  Config config = config_default();
  config.plugins = true;
  config.values[KNOB_GC] = rig->collector;
  rig->text = &lab->job->text;
  rig->race = race;
  return typesetter_open(&rig->typesetter, lab->job, &config, true, lab->error) &&
         script_protect(rig->typesetter.script, load_script, rig, lab->error);
}

typedef struct {
  json_t *by_name; // for one item
  double items, total;
} CallCounts;

static void add_calls(void *context, const char *name, uint64_t calls) {
  CallCounts *const counts = context;
  counts->total += (double)calls;
  json_object_set_new(counts->by_name, name, json_figure((double)calls / counts->items));
}

static void count_calls(lua_State *lua, const Call *call) {
  Script *const script = script_of(lua);
  const LuaRig *const rig = call->contender->context;
  memset(script->calls, 0, sizeof script->calls);
  lua_call(lua, 0, 1);
  CallCounts counts = {json_object(), .items = rig->race->items_per_lap};
  script_each_call_count(script, add_calls, &counts);
  for (lua_Integer index = 1; lua_rawgeti(lua, -1, index) != LUA_TNIL; index++, lua_pop(lua, 3)) {
    lua_getfield(lua, -1, "name");
    lua_getfield(lua, -2, "calls");
    add_calls(&counts, lua_tostring(lua, -2), (uint64_t)lua_tointeger(lua, -1));
  }
  entry_figure(call->contender->entry, "calls", counts.total / counts.items);
  Buffer text = {0};
  const char *name = NULL;
  const json_t *count = NULL;
  json_object_foreach(counts.by_name, name, count) {
    buffer_format(&text, "%s%s %.2g", text.length ? ", " : "", name, json_number_value(count));
  }
  panel_note(call->panel, "Calls per %s in '%s': %s.", json_text_at(call->panel, "item"),
             call->contender->label, buffer_text(&text));
  buffer_free(&text);
  json_object_set_new(call->contender->entry, "calls_by_name", counts.by_name);
}

static void call_report(lua_State *lua, void *argument) {
  const Call *const call = argument;
  if (push_field(lua, call->contender, "count")) count_calls(lua, call);
  if (!push_field(lua, call->contender, "report")) return;
  lua_call(lua, 0, 1);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
    entry_figure(call->contender->entry, lua_tostring(lua, -2), lua_tonumber(lua, -1));
}

bool lua_rig_report(LuaRig *rig, const Lab *lab, json_t *panel) {
  for (size_t index = 0; index < MOST_CONTENDERS; index++) {
    const Contender *const contender = &rig->race->contenders[index];
    if (contender->entry && contender->run == run && contender->context == rig &&
        !script_protect(rig->typesetter.script, call_report, &(Call){contender, NULL, panel},
                        lab->error))
      return false;
  }
  return true;
}

void lua_rig_close(LuaRig *rig) {
  typesetter_close(&rig->typesetter);
}

bool lua_rig_race(LuaRig *rig, const Lab *lab, json_t *panel, Race *race) {
  const bool done =
      lua_rig_open(rig, lab, race) && lab_race(lab, panel, race) && lua_rig_report(rig, lab, panel);
  lua_rig_close(rig);
  return done;
}
