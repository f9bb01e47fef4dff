// One operation, adding a glyph's character to a sum, reached in ever more roundabout ways.

// The accessors fold as they do in the passes.
#include "luatex_1_freelist.h"

#include "bench/micro/experiments/list.h"
#include "bench/micro/rigs/lua_rig.h"
#include "lua/runtime/state.h"

enum { LISTS = 32, LIST_GLYPHS = 500, LAPS = 4 };

typedef uint64_t Operation(const Pool *pool, Node node, uint64_t sum);

ALWAYS_INLINE uint64_t add_character(const Pool *pool, Node glyph, uint64_t sum) {
  return sum + glyph_character(pool, glyph);
}

// All targets do the same work. The comment in the assembly keeps the compiler from merging them.
#define TARGETS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define AS_TARGET(number)                                                                          \
  static uint64_t operation_##number(const Pool *pool, Node glyph, uint64_t sum) {                 \
    __asm__("/* " #number " */");                                                                  \
    return add_character(pool, glyph, sum);                                                        \
  }                                                                                                \
  static uint64_t loop_##number(const Pool *pool, Node glyph, uint64_t sum) {                      \
    __asm__("/* " #number " */");                                                                  \
    for (; glyph; glyph = node_next(pool, glyph)) sum = add_character(pool, glyph, sum);           \
    return sum;                                                                                    \
  }
TARGETS(AS_TARGET)

#define AS_OPERATION(number) operation_##number,
#define AS_LOOP(number) loop_##number,
static Operation *const operations[] = {TARGETS(AS_OPERATION)};
static Operation *const loops[] = {TARGETS(AS_LOOP)};

// The same table, but the compiler no longer knows what is in it.
ALWAYS_INLINE Operation *const *hidden(Operation *const *table) {
  __asm__("" : "+r"(table));
  return table;
}

// Each way makes one lap over the lists.
typedef uint64_t Way(const LuaRig *rig, lua_State *lua);

#define EACH_GLYPH(rig, pool, glyph)                                                               \
  for (size_t list = 0; list < LISTS; list++)                                                      \
    for (Node glyph = (rig)->lists[list]; (glyph); (glyph) = node_next(pool, glyph))

static uint64_t inlined(const LuaRig *rig, lua_State *lua) {
  const Pool *const pool = pool_of(lua);
  uint64_t sum = 0;
  EACH_GLYPH(rig, pool, glyph) sum = add_character(pool, glyph, sum);
  return sum;
}

static uint64_t one_target(const LuaRig *rig, lua_State *lua) {
  const Pool *const pool = pool_of(lua);
  Operation *const operation = hidden(operations)[0];
  uint64_t sum = 0;
  EACH_GLYPH(rig, pool, glyph) sum = operation(pool, glyph, sum);
  return sum;
}

// The character picks the target, as a node's type would.
static uint64_t many_targets(const LuaRig *rig, lua_State *lua) {
  const Pool *const pool = pool_of(lua);
  Operation *const *const table = hidden(operations);
  uint64_t sum = 0;
  EACH_GLYPH(rig, pool, glyph) {
    sum = table[glyph_character(pool, glyph) % COUNT_OF(operations)](pool, glyph, sum);
  }
  return sum;
}

static uint64_t specialised(const LuaRig *rig, lua_State *lua) {
  uint64_t sum = 0;
  for (size_t list = 0; list < LISTS; list++)
    sum = hidden(loops)[list % COUNT_OF(loops)](pool_of(lua), rig->lists[list], sum);
  return sum;
}

// Calls the function on top of the stack.
static uint64_t call_lua(lua_State *lua, Node node) {
  lua_pushvalue(lua, -1);
  lua_pushinteger(lua, node);
  lua_call(lua, 1, 1);
  const lua_Integer value = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return (uint64_t)value;
}

static uint64_t lua_by_node(const LuaRig *rig, lua_State *lua) {
  uint64_t sum = 0;
  EACH_GLYPH(rig, pool_of(lua), glyph) sum += call_lua(lua, glyph);
  return sum;
}

static uint64_t lua_by_list(const LuaRig *rig, lua_State *lua) {
  uint64_t sum = 0;
  for (size_t list = 0; list < LISTS; list++) sum += call_lua(lua, rig->lists[list]);
  return sum;
}

static const struct {
  const char *label;
  Way *lap;
  const char *function; // the script's
} ways[] = {{"inlined C", inlined, NULL},
            {"function pointer, one target", one_target, NULL},
            {"function pointer, eight targets", many_targets, NULL},
            {"a loop for each operation", specialised, NULL},
            {"Lua call for each node", lua_by_node, "of_node"},
            {"Lua call for each list", lua_by_list, "of_list"},
            {"Lua, one bulk call for each list", lua_by_list, "in_bulk"}};

typedef struct {
  const Contender *contender;
  Probe *probe;
} Turn;

static void take_turn(lua_State *lua, void *argument) {
  const Turn *const turn = argument;
  const LuaRig *const rig = turn->contender->context;
  const size_t way = turn->contender->choice;
  if (ways[way].function) lua_rig_push(rig, lua, ways[way].function);
  probe_start(turn->probe);
  for (uint32_t lap = 0; lap < turn->probe->laps; lap++)
    turn->probe->result += ways[way].lap(rig, lua);
  probe_stop(turn->probe);
}

static bool run(const Contender *contender, Probe *probe, Error *error) {
  const LuaRig *const rig = contender->context;
  return script_protect(rig->typesetter.script, take_turn, &(Turn){contender, probe}, error);
}

bool experiment_dispatch(const Lab *lab) {
  json_t *const panel = lab_panel(lab, "Reaching one operation on each glyph", "glyph", NULL);
  LuaRig rig = {"dispatch", LISTS, LIST_GLYPHS, .has_no_glue = true};
  Race race = {.laps = LAPS, .items_per_lap = LISTS * LIST_GLYPHS};
  for (size_t way = 0; way < COUNT_OF(ways); way++)
    race_enter(&race, (Contender){ways[way].label, run, &rig, .choice = way});
  return lua_rig_race(&rig, lab, panel, &race);
}
