// Names for the addresses of C code in a probed process. A zeroed table is empty.
#pragma once

#include "bench/probed/names.h"

typedef struct {
  uint64_t low, high;
  Name name;
} Symbol;

typedef struct {
  ARRAY(Symbol) all;
  bool is_sorted;
} Symbols;

void symbols_add(Symbols *symbols, Symbol symbol);
// Adds the functions that a program or library names, if its file can be read.
void symbols_add_object(Symbols *symbols, Names *names, const char *path, uint64_t base);
// 0 for an address in none of them.
Name symbols_find(Symbols *symbols, uint64_t address);
