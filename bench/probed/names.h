// Texts, each kept once and known by a number. A zeroed table is empty. As in all of this folder,
// running out of memory ends the program: see bench/report/memory.h.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"

typedef uint32_t Name; // 0 is the empty text

typedef struct {
  ARRAY(char *) texts;
  Map by_hash;
} Names;

Name names_add(Names *names, const char *text);
Name names_format(Names *names, const char *format, ...) PRINTF_LIKE(2);
void names_free(Names *names);

// It lasts as long as the table.
static inline const char *names_text(const Names *names, Name name) {
  return name ? names->texts.items[name - 1] : "";
}
