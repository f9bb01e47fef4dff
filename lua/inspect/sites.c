#include "lua/inspect/sites.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char OWN_CHUNK[] = "=[tsbench";

Site sites_add(Sites *sites, const char *file, int line) {
  uint64_t key = hash_bytes((uint64_t)line, file, strlen(file));
  for (Site known = 0; (known = map_get(&sites->by_hash, key)); key++)
    if (sites_line(sites, known)->line == line && !strcmp(sites_line(sites, known)->file, file))
      return known;
  char *const copy = strdup(file);
  if (copy && ARRAY_RESERVE(&sites->lines, sites->lines.count + 1) &&
      map_set(&sites->by_hash, key, (Site)sites->lines.count + 1)) {
    sites->lines.items[sites->lines.count++] = (SourceLine){copy, line};
    return (Site)sites->lines.count;
  }
  free(copy);
  sites->failed = true;
  return NO_SITE;
}

const char *plugin_file(const lua_Debug *frame) {
  const bool is_named = frame->source[0] == '@' || frame->source[0] == '=';
  if (frame->what[0] == 'C' || !is_named || !strncmp(frame->source, OWN_CHUNK, strlen(OWN_CHUNK)))
    return NULL;
  return frame->source + 1;
}

Site sites_running(Sites *sites, lua_State *lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame); level++) {
    lua_getinfo(lua, "l", &frame);
    if (frame.currentline < 0) continue;
    lua_getinfo(lua, "S", &frame);
    if (plugin_file(&frame)) return sites_add(sites, plugin_file(&frame), frame.currentline);
  }
  return NO_SITE;
}

Site sites_defining(Sites *sites, lua_State *lua, int index) {
  if (!lua_isfunction(lua, index)) return NO_SITE;
  lua_Debug function;
  lua_pushvalue(lua, index);
  lua_getinfo(lua, ">S", &function);
  const char *const file = plugin_file(&function);
  return file ? sites_add(sites, file, function.linedefined) : NO_SITE;
}

void source_line_read(const SourceLine *line, Buffer *text) {
  struct stat status;
  FILE *const file =
      stat(line->file, &status) == 0 && S_ISREG(status.st_mode) ? fopen(line->file, "r") : NULL;
  if (!file) return;
  char *row = NULL;
  size_t capacity = 0;
  for (int number = 1; number <= line->line && getline(&row, &capacity, file) > 0; number++)
    if (number == line->line) buffer_append_text(text, row);
  free(row);
  fclose(file);
}

void sites_free(Sites *sites) {
  for (size_t index = 0; index < sites->lines.count; index++) free(sites->lines.items[index].file);
  free(sites->lines.items);
  map_free(&sites->by_hash);
  *sites = (Sites){0};
}
