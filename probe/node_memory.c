#include "probe/node_memory.h"

#include "base/array.h"
#include "base/strings.h"
#include "probe/stream.h"

#include <dlfcn.h>
#include <lauxlib.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  FIRST_MOVED = 1 << 22, // above every character, and above most dimensions in a font
  MOVED_WORDS = 1 << 21,
  HELD_NODES = 1 << 17,
  SMALLEST_HELD_WORDS = 3, // smaller ones are attributes, which come and go with every group
  CHAIN_LIMIT = 64,
  PLACE_OF_ATTRIBUTES = 2, // or of their count of users; or of a nested list's tail
  WHATSIT_LIMIT = 64,
  NAME_BYTES = 24,
  HISTORY_FATAL = 3,
  OUTPUT_MODES = 3,
  CONTROL_FUNCTIONS = 8,
};

#define RELEASED_TYPE ((NodeType)UINT16_MAX)

static const char LIST_FIELDS[] = " head pre post replace leader components box_left box_right ";
static const char NOAD_FIELDS[] = " nucleus sub sup num denom left right middle degree top_accent "
                                  "bot_accent overlay_accent delim display text script "
                                  "scriptscript glyph ";

typedef void PageFunction(void *pdf, void *position);

typedef struct {
  int32_t mode;
  Node head, tail;
} NestLevel;

// Each points to the engine's variable or function of the same name.
#define SYMBOLS(X)                                                                                 \
  X(NodeWord *, varmem)                                                                            \
  X(uint8_t *, varmem_sizes)                                                                       \
  X(int32_t, var_mem_max)                                                                          \
  X(int32_t, var_used)                                                                             \
  X(Node, rover)                                                                                   \
  X(Node, free_chain)                                                                              \
  X(Node, attr_list_cache)                                                                         \
  X(Node, page_tail)                                                                               \
  X(int32_t, cur_val)                                                                              \
  X(Node, cur_box)                                                                                 \
  X(int32_t, nest_ptr)                                                                             \
  X(int32_t, history)                                                                              \
  X(int32_t, ini_version)                                                                          \
  X(int32_t, output_mode_used)                                                                     \
  X(PageFunction **, backend_out_control)                                                          \
  X(PageFunction, pdf_set_reference_point)                                                         \
  X(PageFunction, dvi_set_reference_point)                                                         \
  X(void(int), init_backend_functionpointers)                                                      \
  X(int(int), is_valid_font)                                                                       \
  X(int(int, int), char_exists)                                                                    \
  X(int(void), colorstackused)                                                                     \
  X(void(const char *, const char *), normal_error)                                                \
  X(int(lua_State *), lua_traceback)

typedef struct {
  Node node;
  uint32_t words;
} Held;

NodeMemory node_memory;

static struct {
#define DECLARE(type, name) __typeof__(type) *(name);
  SYMBOLS(DECLARE)
  struct {
    lua_CFunction new, free, getfield, setfield, getbox, getnest, types, whatsits, fields;
  } api;
  uint32_t chains;
  Held *held; // a ring
  uint32_t held_count;
  void (*before_page)(Node box, uint32_t number);
  char type_names[NODE_TYPE_COUNT][NAME_BYTES], whatsit_names[WHATSIT_LIMIT][NAME_BYTES];
} engine;

// From the table on top of the stack.
static lua_CFunction function_named(lua_State *lua, const char *name) {
  lua_getfield(lua, -1, name);
  const lua_CFunction function = lua_tocfunction(lua, -1);
  lua_pop(lua, 1);
  return function;
}

static bool find_api(lua_State *lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  if (lua_getfield(lua, -1, "tex") != LUA_TTABLE) return false;
  engine.api.getnest = function_named(lua, "getnest");
  if (lua_getfield(lua, -2, "node") != LUA_TTABLE) return false;
  engine.api.types = function_named(lua, "types");
  engine.api.whatsits = function_named(lua, "whatsits");
  engine.api.fields = function_named(lua, "fields");
  if (lua_getfield(lua, -1, "direct") != LUA_TTABLE) return false;
  engine.api.new = function_named(lua, "new");
  engine.api.free = function_named(lua, "free");
  engine.api.getfield = function_named(lua, "getfield");
  engine.api.setfield = function_named(lua, "setfield");
  engine.api.getbox = function_named(lua, "getbox");
  return engine.api.getnest && engine.api.getbox;
}

bool node_memory_find(lua_State *lua) {
#define FIND(type, name) (engine.name = dlsym(RTLD_DEFAULT, #name)) &&
  const int top = lua_gettop(lua);
  Dl_info object;
  const ElfW(Sym) *symbol = NULL;
  const bool is_found = SYMBOLS(FIND) find_api(lua) &&
                        dladdr1(engine.free_chain, &object, (void **)&symbol, RTLD_DL_SYMENT) &&
                        symbol && symbol->st_size <= CHAIN_LIMIT * sizeof(Node) &&
                        (engine.held = sparse_table(HELD_NODES * sizeof *engine.held));
  lua_settop(lua, top);
  if (!is_found) return false;
  engine.chains = (uint32_t)(symbol->st_size / sizeof(Node));
  node_memory = (NodeMemory){engine.varmem, engine.varmem_sizes, .end = engine.var_mem_max};
  return true;
}

bool node_memory_will_be_dumped(void) {
  return *engine.ini_version;
}

// Leaves the result on the stack.
static void call_with(lua_State *lua, lua_CFunction function, lua_Integer argument) {
  lua_pushcfunction(lua, function);
  lua_pushinteger(lua, argument);
  lua_call(lua, 1, 1);
}

static lua_Integer pop_integer(lua_State *lua) {
  const lua_Integer value = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return value;
}

void push_userdata_node(lua_State *lua, Node node) {
  *(Node *)lua_newuserdata(lua, sizeof node) = node;
  luaL_setmetatable(lua, NODE_METATABLE);
}

void node_push_field(lua_State *lua, Node node, const char *field) {
  lua_pushcfunction(lua, engine.api.getfield);
  lua_pushinteger(lua, node);
  lua_pushstring(lua, field);
  lua_call(lua, 2, 1);
}

lua_Integer node_number_field(lua_State *lua, Node node, const char *field) {
  node_push_field(lua, node, field);
  return pop_integer(lua);
}

static void set_field(lua_State *lua, Node node, const char *field, lua_Integer value,
                      bool is_userdata) {
  lua_pushcfunction(lua, engine.api.setfield);
  lua_pushinteger(lua, node);
  lua_pushstring(lua, field);
  if (is_userdata)
    push_userdata_node(lua, (Node)value);
  else
    lua_pushinteger(lua, value);
  lua_call(lua, 3, 0);
}

static Node new_node(lua_State *lua, NodeType type) {
  lua_pushcfunction(lua, engine.api.new);
  lua_pushinteger(lua, type);
  lua_pushinteger(lua, type == NODE_WHATSIT ? node_memory.user_subtype : 0);
  lua_call(lua, 2, 1);
  const Node node = (Node)pop_integer(lua);
  if (type == NODE_WHATSIT) set_field(lua, node, "type", 'n', false);
  return node;
}

static void free_node(lua_State *lua, Node node) {
  call_with(lua, engine.api.free, node);
  lua_pop(lua, 1);
}

// Sets the field of a fresh node, and sees where the value lands. `marker` is a node, which will do
// as a number too.
static uint8_t find_place(lua_State *lua, NodeType type, const char *field, Node marker) {
  const Node node = new_node(lua, type);
  const uint32_t words = (*node_memory.sizes)[node];
  NodeWord fresh[CHAIN_LIMIT];
  if (!words || words > CHAIN_LIMIT || node_type(node) != type) luaL_error(lua, "no such node");
  memcpy(fresh, node_word(node), words * sizeof *fresh);
  uint8_t place = 0;
  // For a few fields, even the direct API wants a userdata.
  for (int is_userdata = 0; is_userdata <= 1 && (!place || place == 2 * words); is_userdata++) {
    set_field(lua, node, field, marker, is_userdata);
    for (place = 0; place < 2 * words && node_half(node, place) != (int32_t)marker;) place++;
  }
  memcpy(node_word(node), fresh, words * sizeof *fresh);
  free_node(lua, node);
  if (place == 2 * words) luaL_error(lua, "no such field");
  return place;
}

static void learn_sublists(lua_State *lua, NodeType type, Node marker) {
  Sublists *const sublists = &node_memory.sublists[type];
  call_with(lua, engine.api.fields, type);
  for (int index = 1; lua_rawgeti(lua, -1, index) == LUA_TSTRING; index++, lua_pop(lua, 1)) {
    const char *const field = lua_tostring(lua, -1);
    const bool is_noad = type >= NODE_FIRST_NOAD && type <= NODE_MARGIN_KERN;
    if (sublists->count < SUBLIST_LIMIT &&
        (is_among(field, LIST_FIELDS) || (is_noad && is_among(field, NOAD_FIELDS))))
      sublists->places[sublists->count++] = find_place(lua, type, field, marker);
  }
  lua_pop(lua, 2);
}

static void learn_names(lua_State *lua, lua_CFunction lister, char (*names)[NAME_BYTES],
                        size_t count) {
  call_with(lua, lister, 0);
  for (size_t index = 0; index < count; index++, lua_pop(lua, 1))
    if (lua_rawgeti(lua, -1, (lua_Integer)index) == LUA_TSTRING)
      snprintf(names[index], NAME_BYTES, "%s", lua_tostring(lua, -1));
  lua_pop(lua, 1);
}

static bool has_known_types(void) {
  static const char *const names[] = {
      [NODE_DISC] = "disc",   [NODE_PENALTY] = "penalty",         [NODE_FIRST_NOAD] = "style",
      [NODE_GLYPH] = "glyph", [NODE_NESTED_LIST] = "nested_list", [NODE_TEMP] = "temp"};
  for (size_t type = 0; type < COUNT_OF(names); type++)
    if (names[type] && strcmp(names[type], engine.type_names[type]) != 0) return false;
  return true;
}

static int learn_layout(lua_State *lua) {
  static const struct {
    NodeType type;
    const char *field;
  } scalars[] = {[SCALAR_FONT] = {NODE_GLYPH, "font"},
                 [SCALAR_CHARACTER] = {NODE_GLYPH, "char"},
                 [SCALAR_GLUE_WIDTH] = {NODE_GLUE, "width"},
                 [SCALAR_SHRINK] = {NODE_GLUE, "shrink"},
                 [SCALAR_SHRINK_ORDER] = {NODE_GLUE, "shrink_order"},
                 [SCALAR_WIDTH] = {NODE_HLIST, "width"},
                 [SCALAR_HEIGHT] = {NODE_HLIST, "height"},
                 [SCALAR_DEPTH] = {NODE_HLIST, "depth"},
                 [SCALAR_SHIFT] = {NODE_HLIST, "shift"},
                 [SCALAR_USER_TYPE] = {NODE_WHATSIT, "type"}};
  learn_names(lua, engine.api.types, engine.type_names, NODE_TYPE_COUNT);
  learn_names(lua, engine.api.whatsits, engine.whatsit_names, WHATSIT_LIMIT);
  for (int subtype = 0; subtype < WHATSIT_LIMIT; subtype++)
    if (!strcmp(engine.whatsit_names[subtype], "user_defined"))
      node_memory.user_subtype = (uint16_t)subtype;
  if (!has_known_types() || !node_memory.user_subtype) return 0;
  const Node marker = new_node(lua, NODE_KERN);
  for (NodeType type = 0; type <= NODE_GLYPH; type++)
    if (type != NODE_WHATSIT) learn_sublists(lua, type, marker);
  node_memory.user_sublists = (Sublists){1, {find_place(lua, NODE_WHATSIT, "value", marker)}};
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
    node_memory.scalars[scalar] =
        find_place(lua, scalars[scalar].type, scalars[scalar].field, marker);
  const Node contributions = engine_nest(lua, 0).head;
  node_memory.page_head = contributions + 2; // the engine's fixed heads follow each other
  const bool is_understood =
      find_place(lua, NODE_KERN, "next", marker) == 1 &&
      find_place(lua, NODE_KERN, "prev", marker) == 3 &&
      find_place(lua, NODE_RULE, "depth", marker) == node_memory.scalars[SCALAR_DEPTH] &&
      node_is_in_memory(node_memory.page_head) && node_type(contributions) == NODE_TEMP &&
      node_type(node_memory.page_head) == NODE_GLUE;
  free_node(lua, marker);
  lua_pushboolean(lua, is_understood);
  return 1;
}

// A direct node is an integer, and fonts fill Lua with small integers. So that the search for leaks
// can tell the two apart, the engine gets one new block of free memory, far up. What lies between
// is never touched.
static bool move_up(void) {
  const size_t old = (size_t)*engine.var_mem_max, first = old > FIRST_MOVED ? old : FIRST_MOVED;
  NodeWord *const words = calloc(first + MOVED_WORDS, sizeof *words);
  uint8_t *const sizes = calloc(first + MOVED_WORDS, 1);
  if (!words || !sizes) {
    free(words);
    free(sizes);
    return false;
  }
  memcpy(words, *engine.varmem, old * sizeof *words);
  memcpy(sizes, *engine.varmem_sizes, old);
  free(*engine.varmem);
  free(*engine.varmem_sizes);
  *engine.varmem = words;
  *engine.varmem_sizes = sizes;
  *engine.var_mem_max = (int32_t)(first + MOVED_WORDS);
  memset(engine.free_chain, 0, engine.chains * sizeof(Node));
  // Free blocks form a ring, and each has its size where a node has its type.
  const uint32_t block[] = {MOVED_WORDS, (uint32_t)first};
  memcpy(words + first, block, sizeof block);
  node_memory.first = *engine.rover = (Node)first;
  return true;
}

bool node_memory_start(lua_State *lua) {
  lua_pushcfunction(lua, learn_layout);
  const bool is_understood = lua_pcall(lua, 0, 1, 0) == LUA_OK && lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return is_understood && move_up();
}

Node node_disc_tail(Node disc, uint32_t part) {
  return (Node)node_half(disc + node_memory.sublists[NODE_DISC].places[part] / 2U,
                         PLACE_OF_ATTRIBUTES);
}

Node node_attribute_list_of(Node entry) {
  for (Node list = 1; node_is_in_memory(list); list++) {
    if (!node_is_allocated(list) || node_type(list) != NODE_ATTRIBUTE_LIST) continue;
    Node at = list;
    for (uint32_t steps = UINT16_MAX; steps && at != entry && node_is_in_memory(at); steps--)
      at = node_next(at);
    if (at == entry) return list;
  }
  return NO_NODE;
}

int32_t node_attribute_users(Node list) {
  return node_half(list, PLACE_OF_ATTRIBUTES);
}

bool node_attributes_are_current(Node list) {
  return *engine.attr_list_cache == list;
}

const char *node_kind_name(Node node) {
  const NodeType type = node_type(node);
  const uint32_t subtype = node_subtype(node);
  if (type == NODE_WHATSIT && subtype == node_memory.user_subtype) return "user_defined whatsit";
  const char *const name = type == NODE_WHATSIT && subtype < WHATSIT_LIMIT
                               ? engine.whatsit_names[subtype]
                           : type < NODE_TYPE_COUNT ? engine.type_names[type]
                                                    : "";
  return *name ? name : "node";
}

uint64_t node_memory_words_used(void) {
  return (uint32_t)*engine.var_used;
}

bool node_can_be_held(Node node) {
  return node >= node_memory.first && ((*node_memory.sizes)[node] & ~SEAL) >= SMALLEST_HELD_WORDS;
}

static void hold(Held held, void (*on_release)(Node node)) {
  Held *const oldest = &engine.held[engine.held_count++ % HELD_NODES];
  if (oldest->node) {
    on_release(oldest->node);
    *node_word(oldest->node) = (NodeWord){0, RELEASED_TYPE, engine.free_chain[oldest->words]};
    engine.free_chain[oldest->words] = oldest->node;
  }
  node_word(held.node)->next = NO_NODE;
  *oldest = held;
}

// A chain has the latest node first. So the newly freed lie before those that were given back.
void node_memory_hold_freed(void (*on_release)(Node node)) {
  Node freed[CHAIN_LIMIT] = {0};
  for (uint32_t words = SMALLEST_HELD_WORDS; words < engine.chains; words++) {
    Node *link = &engine.free_chain[words];
    freed[words] = *link && node_type(*link) != RELEASED_TYPE ? *link : NO_NODE;
    if (!freed[words]) continue;
    while (*link && node_type(*link) != RELEASED_TYPE) link = &node_word(*link)->next;
    engine.free_chain[words] = *link;
    *link = NO_NODE;
  }
  for (uint32_t words = SMALLEST_HELD_WORDS; words < engine.chains; words++)
    for (Node node = freed[words], next = NO_NODE; node; node = next) {
      next = node_next(node);
      if (node >= node_memory.first) hold((Held){node, words}, on_release);
    }
}

uint32_t engine_nest_top(void) {
  return (uint32_t)*engine.nest_ptr;
}

static const NestLevel *nest_level(lua_State *lua, uint32_t level) {
  call_with(lua, engine.api.getnest, level);
  const NestLevel *const found = *(const NestLevel **)lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  return found;
}

OpenList engine_nest(lua_State *lua, uint32_t level) {
  const NestLevel *const found = nest_level(lua, level);
  return (OpenList){found->head, found->tail};
}

uint32_t engine_nest_level(lua_State *lua, int index) {
  const NestLevel *const *const wanted = lua_touserdata(lua, index);
  uint32_t level = engine_nest_top();
  while (wanted && level && nest_level(lua, level) != *wanted) level--;
  return level;
}

OpenList engine_page(void) {
  return (OpenList){node_memory.page_head, *engine.page_tail};
}

Node engine_box(lua_State *lua, uint32_t number) {
  call_with(lua, engine.api.getbox, number);
  return (Node)pop_integer(lua);
}

bool engine_has_font(int32_t font) {
  return engine.is_valid_font(font);
}

bool engine_has_character(int32_t font, int32_t character) {
  return engine.char_exists(font, character);
}

int32_t engine_colour_stacks(void) {
  return engine.colorstackused();
}

static void begin_pdf_page(void *pdf, void *position) {
  engine.before_page(*engine.cur_box, (uint32_t)*engine.cur_val);
  engine.pdf_set_reference_point(pdf, position);
}

static void begin_dvi_page(void *pdf, void *position) {
  engine.before_page(*engine.cur_box, (uint32_t)*engine.cur_val);
  engine.dvi_set_reference_point(pdf, position);
}

// Each back end has a table of functions, and one of them is called for pages alone.
void engine_watch_pages(void (*before)(Node box, uint32_t number)) {
  engine.before_page = before;
  // Later versions keep that one in a table of its own.
  PageFunction ***const own_table = dlsym(RTLD_DEFAULT, "backend_out_control_ref");
  for (int mode = 0; mode < OUTPUT_MODES; mode++) {
    engine.init_backend_functionpointers(mode);
    PageFunction **const table = *(own_table ? own_table : engine.backend_out_control);
    for (size_t index = 0; index < (own_table ? 1 : CONTROL_FUNCTIONS); index++)
      if (table[index] == engine.pdf_set_reference_point)
        table[index] = begin_pdf_page;
      else if (table[index] == engine.dvi_set_reference_point)
        table[index] = begin_dvi_page;
  }
  engine.init_backend_functionpointers(*engine.output_mode_used);
}

bool engine_has_failed(void) {
  return *engine.history == HISTORY_FATAL;
}

void engine_stop(const char *reason) {
  engine.normal_error("tsbench", reason);
  abort();
}

bool engine_handles_errors_with(lua_CFunction function) {
  return function == engine.lua_traceback;
}
