// An experiment for `calibrate`: puts LuaTeX's free lists in address order. Lua loads it with
// package.loadlib, and the rest of the probe then stays idle.
#include <dlfcn.h>
#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// LuaTeX has a list for each size of node below 13 words.
enum { LIST_COUNT = 13, WORD_BITS = 64 };

typedef struct {
  int32_t kind, next;
} NodeWord;

typedef struct {
  NodeWord *words;
  const uint8_t *sizes; // not 0 where a live node starts
  int32_t count;
  uint64_t *bits; // one for each word; all clear between lists
} Memory;

// It writes only once the whole list has proved to be one of free nodes, so a LuaTeX whose memory
// is otherwise is left unharmed.
static bool sort_list(const Memory *memory, int32_t *head) {
  int32_t lowest = memory->count, highest = 0;
  for (int32_t node = *head; node; node = memory->words[node].next) {
    if (node < 0 || node >= memory->count || memory->sizes[node]) return false;
    const uint64_t bit = UINT64_C(1) << node % WORD_BITS;
    if (memory->bits[node / WORD_BITS] & bit) return false;
    memory->bits[node / WORD_BITS] |= bit;
    if (node < lowest) lowest = node;
    if (node > highest) highest = node;
  }
  if (!*head) return true;
  int32_t *link = head;
  for (int32_t index = lowest / WORD_BITS; index <= highest / WORD_BITS; index++)
    for (uint64_t *const left = &memory->bits[index]; *left; *left &= *left - 1) {
      *link = index * WORD_BITS + __builtin_ctzll(*left);
      link = &memory->words[*link].next;
    }
  *link = 0;
  return true;
}

__attribute__((visibility("default"))) int probe_sort_free_lists(lua_State *lua);

int probe_sort_free_lists(lua_State *lua) {
  int32_t *const heads = dlsym(RTLD_DEFAULT, "free_chain");
  NodeWord *const *const words = dlsym(RTLD_DEFAULT, "varmem");
  const uint8_t *const *const sizes = dlsym(RTLD_DEFAULT, "varmem_sizes");
  const int32_t *const count = dlsym(RTLD_DEFAULT, "var_mem_max");
  if (!heads || !words || !sizes || !*sizes || !count)
    return luaL_error(lua, "this LuaTeX does not show its free lists");
  const size_t bytes = ((size_t)*count / WORD_BITS + 1) * sizeof(uint64_t);
  const Memory memory = {*words, *sizes, *count, memset(lua_newuserdata(lua, bytes), 0, bytes)};
  for (int size = 1; size < LIST_COUNT; size++)
    if (!sort_list(&memory, &heads[size]))
      return luaL_error(lua, "this LuaTeX's free lists are not as the probe knows them");
  return 0;
}
