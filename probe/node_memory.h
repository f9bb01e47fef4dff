// LuaTeX's nodes. With luatex.c, this is all that knows how the engine lays out its memory. Only
// the first two words of a node are taken on trust, and checked; the rest is asked of the node
// library.
#pragma once

#include "nodes/types.h"

#include <lua.h>
#include <stddef.h>

// Types that the model has no use for.
#define NODE_UNSET ((NodeType)15)
#define NODE_FIRST_NOAD ((NodeType)16)
#define NODE_MARGIN_KERN ((NodeType)28)
#define NODE_NESTED_LIST ((NodeType)36) // stands inside a discretionary, before each of its lists

enum {
  NODE_LIMIT = 1 << 27, // nodes beyond are not followed
  SUBLIST_LIMIT = 8,
  SEAL = 0x40, // in a node's size, of which LuaTeX asks only whether it is 0
};

typedef struct {
  uint16_t subtype, type;
  Node next;
} NodeWord;

// Fields that are read without a call of Lua's.
typedef enum {
  SCALAR_FONT,
  SCALAR_CHARACTER,
  SCALAR_GLUE_WIDTH,
  SCALAR_SHRINK,
  SCALAR_SHRINK_ORDER,
  SCALAR_WIDTH, // these three of a box or a rule
  SCALAR_HEIGHT,
  SCALAR_DEPTH,
  SCALAR_SHIFT,
  SCALAR_USER_TYPE,
  SCALAR_COUNT
} Scalar;

// Places count half words from the start of a node.
typedef struct {
  uint8_t count, places[SUBLIST_LIMIT];
} Sublists;

typedef struct {
  NodeWord **words;
  uint8_t **sizes;
  int32_t *end;
  Node page_head; // has the type of glue, but not its fields
  Node first;     // from here on, numbers are unlike those that Lua code has for other things
  Sublists sublists[NODE_GLYPH + 1], user_sublists, no_sublists;
  uint8_t scalars[SCALAR_COUNT];
  uint16_t user_subtype;
} NodeMemory;

extern NodeMemory node_memory;

// Call it before the node library is changed. False if the engine lacks something.
bool node_memory_find(lua_State *lua);
// Whether the engine is making a format, which must not be given what the checker leaves in memory.
bool node_memory_will_be_dumped(void);
// Once the format is loaded, learns the layout and moves all later nodes up. False if it is not
// understood; then none of the following may be called.
bool node_memory_start(lua_State *lua);

static inline NodeWord *node_word(Node node) {
  return *node_memory.words + node;
}

static inline int32_t node_half(Node node, uint32_t place) {
  return ((const int32_t *)node_word(node))[place];
}

static inline NodeType node_type(Node node) {
  return node_word(node)->type;
}

static inline uint32_t node_subtype(Node node) {
  return node_word(node)->subtype;
}

static inline Node node_next(Node node) {
  return node_word(node)->next;
}

static inline Node node_prev(Node node) {
  return node_word(node + 1)->next;
}

static inline int32_t node_scalar(Node node, Scalar scalar) {
  return node_half(node, node_memory.scalars[scalar]);
}

static inline bool node_is_in_memory(uint64_t number) {
  return number && number + 1 < (uint32_t)*node_memory.end && number < NODE_LIMIT;
}

// The rest take a node that is in memory.

static inline bool node_is_allocated(Node node) {
  return (*node_memory.sizes)[node];
}

// The engine's fixed heads, and those inside discretionaries, are neither allocated nor dead.
static inline bool node_is_dead(Node node) {
  return !node_is_allocated(node) && node >= node_memory.first &&
         node_type(node) != NODE_NESTED_LIST;
}

static inline bool node_is_sound(uint64_t number) {
  return node_is_in_memory(number) && !node_is_dead((Node)number);
}

// Whether it only stands before a list.
static inline bool node_is_list_head(Node node) {
  return node_type(node) == NODE_TEMP || node == node_memory.page_head;
}

// A seal lasts until the node is freed, by whomever, so it tells a node from a later one in its
// place.
static inline void node_seal(Node node) {
  if (node_is_allocated(node)) (*node_memory.sizes)[node] |= SEAL;
}

static inline bool node_is_sealed(Node node) {
  return (*node_memory.sizes)[node] & SEAL;
}

static inline const Sublists *node_sublists(Node node) {
  if (node_type(node) == NODE_WHATSIT && node_subtype(node) == node_memory.user_subtype &&
      node_scalar(node, SCALAR_USER_TYPE) == 'n')
    return &node_memory.user_sublists;
  return node_type(node) <= NODE_GLYPH && node != node_memory.page_head
             ? &node_memory.sublists[node_type(node)]
             : &node_memory.no_sublists;
}

// The end of a discretionary's list, as LuaTeX remembers it.
Node node_disc_tail(Node disc, uint32_t part);
// The head of the attribute list that has the entry, or none.
Node node_attribute_list_of(Node entry);
int32_t node_attribute_users(Node list);
bool node_attributes_are_current(Node list);
// Such as "kern" or "pdf_literal"; "node" if it has no name.
const char *node_kind_name(Node node);
// Through the node library. A field that is missing or no number gives 0.
lua_Integer node_number_field(lua_State *lua, Node node, const char *field);
void node_push_field(lua_State *lua, Node node, const char *field);
#define NODE_METATABLE "luatex.node"
void push_userdata_node(lua_State *lua, Node node);

uint64_t node_memory_words_used(void);
// Takes what has been freed since the last call out of the engine's reach, and gives back the
// oldest of what it took before. `on_release` is told of each of those.
void node_memory_hold_freed(void (*on_release)(Node node));
// Whether it would hold this node, once freed.
bool node_can_be_held(Node node);

// The lists that the engine is building; level 0 is the page's contributions.
typedef struct {
  Node head, tail;
} OpenList;

uint32_t engine_nest_top(void);
OpenList engine_nest(lua_State *lua, uint32_t level);
// Of the value of tex.nest at a stack index.
uint32_t engine_nest_level(lua_State *lua, int index);
OpenList engine_page(void);
enum { BOX_REGISTERS = 1 << 16 };
Node engine_box(lua_State *lua, uint32_t number);

bool engine_has_font(int32_t font);
bool engine_has_character(int32_t font, int32_t character);
int32_t engine_colour_stacks(void);
// From now on `before` is called with each page's box, just before it is written, and with the
// number that TeX has read last, which after \shipout\copy is the register's.
void engine_watch_pages(void (*before)(Node box, uint32_t number));
bool engine_has_failed(void);
// Ends the run as a fatal error does.
_Noreturn void engine_stop(const char *reason);
// Whether this is the function through which the engine handles an error of \directlua's.
bool engine_handles_errors_with(lua_CFunction function);
