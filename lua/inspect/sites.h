// Lines of plugins' source, each known by a number. A zeroed table is empty. Running out of memory
// sets `failed`, which stays set, and gives NO_SITE.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/map.h"

#include <lua.h>
#include <stdint.h>

typedef uint32_t Site;
enum { NO_SITE = 0 };

typedef struct {
  char *file;
  int line;
} SourceLine;

typedef struct {
  ARRAY(SourceLine) lines; // by site, less 1
  Map by_hash;
  bool failed;
} Sites;

Site sites_add(Sites *sites, const char *file, int line);
// The line that is running in the innermost function of a plugin.
Site sites_running(Sites *sites, lua_State *lua);
// Where the function at a stack index is defined.
Site sites_defining(Sites *sites, lua_State *lua, int index);
void sites_free(Sites *sites);

// Appends the text of a line, if its file can be read.
void source_line_read(const SourceLine *line, Buffer *text);

// The file of a frame that has its "S" fields; NULL for C, tsbench's own Lua and compiled strings.
const char *plugin_file(const lua_Debug *frame);

// Not for NO_SITE.
static inline const SourceLine *sites_line(const Sites *sites, Site site) {
  return &sites->lines.items[site - 1];
}
