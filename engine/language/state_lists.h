// Liang's patterns as LuaTeX keeps them: --hyphenator lists. A state has a list of transitions,
// which is searched from the start, a state to fall back to, and its digits as a string. Each list
// and each string is a block of its own on the heap.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct StateLists StateLists;

// For a source that automaton_compile has accepted. NULL when memory runs out.
StateLists *state_lists_compile(const char *source);
void state_lists_free(StateLists *lists);

// As automaton_score. False when memory runs out.
bool state_lists_score(const StateLists *lists, const uint32_t *letters, uint32_t length,
                       uint8_t *scores);
