// Every experiment. NAME stands for the function experiment_NAME in NAME.c.
#pragma once

#include "bench/micro/lab.h"

// X(NAME, name on the command line, its question)
#define EXPERIMENTS(X)                                                                             \
  X(walk, "walk", "What do node size, back links and order cost as a list outgrows each cache?")   \
  X(dispatch, "dispatch", "What does it cost to reach an operation on each glyph, from C to Lua?") \
  X(lua_api, "lua-api", "What do the styles of node access cost in Lua, and wrappers on top?")     \
  X(attributes, "attributes", "What do many attributes cost, and does a look-up cache help?")      \
  X(bytecode, "bytecode", "After how many calls does caching or precompiling Lua code pay?")       \
  X(gc, "gc", "What does each way of collecting Lua's garbage cost a paragraph?")                  \
  X(copy, "copy", "What does a defensive copy cost beside handing a list on?")                     \
  X(keywords, "keywords",                                                                          \
    "Are = and by faster than leaving them out, and constants than registers?")                    \
  X(csname, "csname", "What does \\csname cost beside a direct call?")                             \
  X(tokens, "tokens", "What do linked, scattered and larger tokens cost in expansion?")            \
  X(startup, "startup", "How far do start-up and finishing the PDF distort pages per second?")

// After a failure, the lab's error holds the message.
#define AS_EXPERIMENT_FUNCTION(function, name, question) bool experiment_##function(const Lab *lab);
EXPERIMENTS(AS_EXPERIMENT_FUNCTION)
