// Numbers for Lua's functions and instructions. A \directlua is compiled anew each time that it
// runs, and keeps its number.
#include "base/map.h"
#include "base/strings.h"
#include "probe/check/checker.h"
#include "probe/lua_stack.h"
#include "probe/origins.h"
#include "probe/stream.h"

#include <limits.h>
#include <stdlib.h>

enum { CODE_LIMIT = 1 << 22 };

static struct {
  const char *paths; // each after a line feed
  Code *all;         // from 1
  uint32_t count;
  Map by_hash, site_of_instruction;
  ARRAY(Frame) sites; // from 1
} code;

// tsbench knows better which files are wanted. This only spares it those that surely are not.
static bool is_covered_path(const char *path) {
  if (strstr(path, "luatex-cache/") || strstr(path, "/share/tsbench/")) return false;
  if (*path != '/' || !strstr(path, "texmf")) return true;
  char real[PATH_MAX];
  if (!*code.paths || !realpath(path, real)) return false;
  for (const char *at = code.paths; *at; at += 1 + strcspn(at + 1, "\n"))
    if (!strncmp(real, at + 1, strcspn(at + 1, "\n"))) return true;
  return false;
}

void code_start(const char *paths) {
  code.paths = strdup(paths);
  code.all = sparse_table(CODE_LIMIT * sizeof *code.all);
  checker_require(code.paths && code.all && ARRAY_PUSH(&code.sites, (Frame){0}));
  origins_choose_files(is_covered_path);
}

static uint64_t hash_of(const Prototype *prototype, const PrototypeNotes *notes, bool is_in_tex) {
  uint64_t hash = hash_mix(notes->ordinal, (uint64_t)prototype->first_line);
  hash = hash_bytes(hash, prototype->instructions,
                    (size_t)prototype->instruction_count * sizeof *prototype->instructions);
  if (!is_in_tex)
    return hash_bytes(hash, prototype->source->bytes, strlen(prototype->source->bytes));
  hash = hash_bytes(hash, &notes->macro, sizeof notes->macro);
  return hash_bytes(hash, &notes->reading, sizeof notes->reading);
}

static Code describe(const Prototype *prototype, const PrototypeNotes *notes, bool is_in_tex) {
  const char *const source = prototype->source ? prototype->source->bytes : "";
  Code described = {.is_in_tex = is_in_tex, .instructions = (uint32_t)prototype->instruction_count};
  described.is_plumbing = !prototype->line_count || has_suffix(source, "/ltluatex.lua") ||
                          strstr(source, "/share/tsbench/luatex/") ||
                          strstr(source, "/share/tsbench/check/");
  described.is_covered =
      !described.is_plumbing && (is_in_tex ? origins_file_is_chosen(notes->macro.file) ||
                                                 origins_file_is_chosen(notes->reading.file)
                                           : is_covered_path(source + 1));
  return described;
}

Code *code_of(const Prototype *prototype) {
  PrototypeNotes *const notes = lua_notes(prototype);
  if (LIKELY(notes && notes->code)) return &code.all[notes->code];
  if (!notes) return code.all;
  const bool is_in_tex = !prototype->source || prototype->source->bytes[0] != '@';
  const uint64_t hash = hash_of(prototype, notes, is_in_tex);
  if (!(notes->code = map_get(&code.by_hash, hash))) {
    checker_require(code.count + 1 < CODE_LIMIT && map_set(&code.by_hash, hash, code.count + 1));
    notes->code = ++code.count;
    code.all[code.count] = describe(prototype, notes, is_in_tex);
  }
  return &code.all[notes->code];
}

uint32_t code_function(const Prototype *prototype) {
  Code *const known = code_of(prototype);
  if (known->function || known == code.all) return known->function;
  samples_hold();
  known->function = lua_prototype_id(prototype);
  samples_release();
  return known->function;
}

void each_code(void (*visit)(const Code *code)) {
  for (uint32_t index = 1; index <= code.count; index++) visit(&code.all[index]);
}

Site site_at(const Prototype *prototype, const uint32_t *next_instruction) {
  const uint32_t instruction = instruction_before(prototype, next_instruction);
  const uint32_t function = code_function(prototype);
  const uint64_t key = (uint64_t)function << 32 | instruction;
  const Site known = map_get(&code.site_of_instruction, key);
  if (LIKELY(known) || !function) return known;
  const Frame frame = {FRAME_LUA, .id = function, .line = line_of(prototype, instruction),
                       .instruction = instruction};
  checker_require(map_set(&code.site_of_instruction, key, (Site)code.sites.count) &&
                  ARRAY_PUSH(&code.sites, frame));
  return (Site)code.sites.count - 1;
}

const Prototype *prototype_of(const Call *call) {
  return value_tag(call->function) == TAG_LUA_CLOSURE
             ? ((const Closure *)call->function->object)->prototype
             : NULL;
}

Site site_running(lua_State *lua) {
  for (const Call *call = ((const Thread *)lua)->call; call->previous; call = call->previous) {
    const Prototype *const prototype = prototype_of(call);
    if (prototype && !code_of(prototype)->is_plumbing)
      return site_at(prototype, call->next_instruction);
  }
  return NO_SITE;
}

Frame site_frame(Site site) {
  return code.sites.items[site];
}
