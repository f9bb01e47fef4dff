#include "lua/inspect/sites.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char OWN_CHUNK[] = "=[tsbench";

// The slot that holds the line, or the empty one where it belongs.
static Site *slot_of(const Sites *sites, const char *file, int line) {
  for (uint64_t slot = hash_bytes((uint64_t)line, file, strlen(file));; slot++) {
    Site *const site = &sites->slots[slot & (sites->slot_count - 1)];
    if (!*site ||
        (sites_line(sites, *site)->line == line && !strcmp(sites_line(sites, *site)->file, file)))
      return site;
  }
}

static bool make_room(Sites *sites) {
  if (2 * sites->lines.count < sites->slot_count) return true;
  const size_t count = sites->slot_count ? 2 * sites->slot_count : 64;
  Site *const slots = calloc(count, sizeof *slots);
  if (!slots) return false;
  free(sites->slots);
  sites->slots = slots;
  sites->slot_count = count;
  for (Site site = 1; site <= sites->lines.count; site++)
    *slot_of(sites, sites_line(sites, site)->file, sites_line(sites, site)->line) = site;
  return true;
}

Site sites_add(Sites *sites, const char *file, int line) {
  Site *const slot = make_room(sites) ? slot_of(sites, file, line) : NULL;
  if (slot && *slot) return *slot;
  char *const copy = slot ? strdup(file) : NULL;
  if (copy && ARRAY_PUSH(&sites->lines, (SourceLine){copy, line}))
    return *slot = (Site)sites->lines.count;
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
  free(sites->slots);
  *sites = (Sites){0};
}
