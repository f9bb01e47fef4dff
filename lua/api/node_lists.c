// Linking, unlinking and counting nodes.
#include "lua/api/fields.h"

#include <limits.h>

static int api_setnext(Api api) {
  const Node node = take_list_node(api, 1, ANY_VALUE);
  if (node) api_set_next(api.lua, node, take_list_node(api, 2, ANY_VALUE));
  return 0;
}

static int api_setprev(Api api) {
  const Node node = take_list_node(api, 1, ANY_VALUE);
  if (node) api_set_prev(api.lua, node, take_list_node(api, 2, ANY_VALUE));
  return 0;
}

static int api_setboth(Api api) {
  const Node node = take_list_node(api, 1, ANY_VALUE);
  if (!node) return 0;
  api_set_prev(api.lua, node, take_list_node(api, 2, ANY_VALUE));
  api_set_next(api.lua, node, take_list_node(api, 3, ANY_VALUE));
  return 0;
}

// Links each argument to the next. A nil ends the list there, unless a node follows.
static int api_setlink(Api api) {
  lua_State *const lua = api.lua;
  const int count = lua_gettop(lua);
  Node head = NO_NODE;
  Node tail = NO_NODE;
  for (int index = 1; index <= count; index++) {
    const Node node = take_list_node(api, index, ANY_VALUE);
    if (!node) {
      if (tail) api_set_next(lua, tail, NO_NODE);
    } else if (node != tail) {
      if (tail)
        api_couple(lua, tail, node);
      else if (index > 1)
        api_set_prev(lua, node, NO_NODE);
      tail = node;
      if (!head) head = node;
    }
  }
  return api_push_node(api, head);
}

static int api_setsplit(Api api) {
  lua_State *const lua = api.lua;
  const Node left = take_list_node(api, 1, ANY_VALUE);
  const Node right = take_list_node(api, 2, ANY_VALUE);
  if (!left || !right) return 0;
  const Node after = api_follow(lua, node_next(pool_of(lua), left));
  if (after && left != right) {
    api_set_next(lua, api_find_before(lua, left, right), NO_NODE);
    api_set_prev(lua, after, NO_NODE);
  }
  api_set_next(lua, left, NO_NODE);
  api_set_prev(lua, right, NO_NODE);
  return 0;
}

ALWAYS_INLINE int return_pair(Api api, Node first, Node second) {
  api_push_node(api, first);
  return 1 + api_push_node(api, second);
}

// LuaTeX finds some results by their distance from its last argument, so a surplus one, such as the
// second result of hpack, shifts them.
ALWAYS_INLINE void push_argument_before_last(lua_State *lua, int distance) {
  const int index = lua_gettop(lua) - distance;
  index > 0 ? lua_pushvalue(lua, index) : lua_pushnil(lua);
}

NEVER_INLINE int insert_nothing(Api api, bool after) {
  const int distance = api.direct && after ? 1 : 2;
  push_argument_before_last(api.lua, distance);
  push_argument_before_last(api.lua, distance);
  return 2;
}

ALWAYS_INLINE int insert(Api api, bool after) {
  lua_State *const lua = api.lua;
  if (!api.direct) need_arguments(lua, 3, INT_MAX);
  const Node node = take_list_node(api, 3, NODE_OR_NIL);
  if (UNLIKELY(!node)) return insert_nothing(api, after);
  const Node head = take_list_node(api, 1, NODE_OR_NIL);
  Node current = take_list_node(api, 2, head ? NODE_OR_NIL : ANY_VALUE);
  WATCH(lua, inserting, lua, head, current, node);
  if (!head) {
    api_set_next(lua, node, NO_NODE);
    api_set_prev(lua, node, NO_NODE);
    return return_pair(api, node, node);
  }
  if (!current) current = api_find_tail(lua, head);
  if (after) {
    api_couple(lua, node, api_follow(lua, node_next(pool_of(lua), current)));
    api_couple(lua, current, node);
    push_argument_before_last(lua, 2);
    return 1 + api_push_node(api, node);
  }
  if (current != head) api_couple(lua, api_find_before(lua, head, current), node);
  api_couple(lua, node, current);
  return return_pair(api, current == head ? node : head, node);
}

ALWAYS_INLINE int api_insert_before(Api api) {
  return insert(api, false);
}

ALWAYS_INLINE int api_insert_after(Api api) {
  return insert(api, true);
}

// The node keeps its own links, so that a traversal can go on from it.
ALWAYS_INLINE int api_remove(Api api) {
  lua_State *const lua = api.lua;
  const Pool *const pool = pool_of(lua);
  if (!api.direct) need_arguments(lua, 2, INT_MAX);
  const Node head = take_list_node(api, 1, NODE_ONLY);
  const Node current = take_list_node(api, 2, NODE_OR_NIL);
  if (!head || !current) return return_pair(api, head, NO_NODE);
  const Node next = api_follow(lua, node_next(pool, current));
  if (current != head) {
    api_couple(lua, api_find_before(lua, head, current), next);
    return return_pair(api, head, next);
  }
  const Node prev = pool_has_back_links(pool) ? node_prev(pool, head) : NO_NODE;
  if (is_list_node(pool, prev) && node_next(pool, prev) == head)
    api_couple(lua, prev, next);
  else if (next)
    api_set_prev(lua, next, NO_NODE);
  return return_pair(api, next, next);
}

static int api_tail(Api api) {
  return api_push_node(api, api_find_tail(api.lua, take_list_node(api, 1, NODE_OR_NIL)));
}

static int api_slide(Api api) {
  const Pool *const pool = pool_of(api.lua);
  Node last = NO_NODE;
  API_WALK(api.lua, node, take_list_node(api, 1, NODE_OR_NIL), NO_NODE) {
    if (last && pool_has_back_links(pool) && node_prev(pool, node) != last)
      api_set_prev(api.lua, node, last);
    last = node;
  }
  return api_push_node(api, last);
}

// The list is at `index`, and the node to stop at may follow it. A negative type stands for any.
ALWAYS_INLINE int count_nodes(Api api, int index, int32_t type) {
  lua_State *const lua = api.lua;
  const Node list = take_list_node(api, index, NODE_OR_NIL);
  const bool has_end = api.direct ? list || index > 1 : list && lua_gettop(lua) == index + 1;
  const Node end = has_end ? take_node(api, index + 1, NODE_ONLY) : NO_NODE;
  need_end_in_list(lua, list, end);
  lua_Integer count = 0;
  API_WALK(lua, node, list, end)
  count += type < 0 || (int32_t)node_type(pool_of(lua), node) == type;
  return api_return_integer(api, count);
}

static int api_length(Api api) {
  return count_nodes(api, 1, -1);
}

static int api_count(Api api) {
  return count_nodes(api, 2, take_integer(api.lua, 1));
}

static int api_end_of_math(Api api) {
  API_WALK(api.lua, node, take_list_node(api, 1, NODE_OR_NIL), NO_NODE) {
    if (node_is(pool_of(api.lua), node, NODE_MATH, MATH_END)) return api_push_node(api, node);
  }
  return 0;
}

// LuaTeX finds the tails of a disc's lists again. None is stored here, so they are only checked.
static void check_disc(lua_State *lua, Node node) {
  const Pool *const pool = pool_of(lua);
  for (DiscPart part = 0; node_type(pool, node) == NODE_DISC && part < DISC_PARTS; part++)
    api_find_tail(lua, api_follow(lua, disc_list(pool, node, part)));
}

static int api_check_discretionary(Api api) {
  const Node node = take_node(api, 1, NODE_ONLY);
  if (node) check_disc(api.lua, node);
  return 0;
}

static int api_check_discretionaries(Api api) {
  API_WALK(api.lua, node, take_list_node(api, 1, NODE_ONLY), NO_NODE) check_disc(api.lua, node);
  return 0;
}

// Puts each disc's replacement text in its place. Returns the head and the number of discs.
static int api_flatten_discretionaries(Api api) {
  lua_State *const lua = api.lua;
  Pool *const pool = pool_of(lua);
  Node head = take_list_node(api, 1, NODE_ONLY);
  api_find_tail(lua, head); // refuses a cycle
  Node before = NO_NODE;
  lua_Integer count = 0;
  uint64_t steps = 0;
  for (Node node = head; node; node = before ? api_step(lua, before, &steps) : head) {
    if (node_type(pool, node) != NODE_DISC) {
      before = node;
      continue;
    }
    Node rest = api_follow(lua, node_next(pool, node));
    const Node replace = api_follow(lua, disc_list(pool, node, DISC_REPLACE));
    if (replace) api_couple(lua, api_find_tail(lua, replace), rest);
    rest = replace ? replace : rest;
    field_set_list(lua, node, FIELD_replace, NO_NODE);
    if (before)
      api_couple(lua, before, rest);
    else if ((head = rest))
      api_set_prev(lua, head, NO_NODE);
    node_free(pool, node);
    api_follow(lua, before);
    api_follow(lua, head);
    count++;
  }
  api_push_node(api, head);
  return 1 + api_return_integer(api, count);
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  DIRECT(setnext) DIRECT(setprev) DIRECT(setboth) DIRECT(setlink) DIRECT(setsplit)                 \
  BOTH(insert_before) BOTH(insert_after) BOTH(remove) BOTH(tail) BOTH(slide) BOTH(length)          \
  BOTH(count) BOTH(end_of_math) BOTH(flatten_discretionaries) BOTH(check_discretionary) BOTH(check_discretionaries)
// clang-format on
DEFINE_LIBRARY(node_lists, FUNCTIONS)
