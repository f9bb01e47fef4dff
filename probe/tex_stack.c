#include "probe/tex_stack.h"

#include "probe/callee.h"
#include "probe/hooks.h"
#include "probe/origins.h"
#include "probe/stream.h"

#include <string.h>

enum {
  NAME_LIMIT = 1 << 23,
  INNER_MACROS = 96, // of a deeper stack, the middle is left out
  OUTER_LEVELS = 48,
  DROPPED_LIMIT = 4,
  LEVEL_LIMIT = 100000,
};

static struct {
  bool is_checked, is_understood;
  TextId *names;               // by control sequence
  ControlSequence no_document; // LaTeX makes it \relax as \begin{document} ends
  Stage stage;
} tex;

void tex_stack_start(void (*at_definitions)(void)) {
  if (tex.is_checked || !luatex_is_running()) return;
  tex.is_checked = true;
  tex.is_understood = luatex_understands_tex() &&
                      (tex.names = sparse_table(NAME_LIMIT * sizeof *tex.names)) &&
                      origins_start(at_definitions);
  if (tex.is_understood)
    tex.no_document = luatex_lookup("@nodocument", strlen("@nodocument"));
  else
    stream_omit("macros, files and lines are left out, as this engine keeps them in a way that "
                "tsbench does not know");
  // A short run may end before any sample finds the document open.
  if (tex.is_understood) place_being_read();
}

static TextId name_id(ControlSequence name) {
  if ((uint32_t)name >= NAME_LIMIT) return 0;
  size_t length = 0;
  const char *const text = tex.names[name] ? NULL : luatex_name(name, &length);
  if (text) tex.names[name] = stream_bytes(text, length);
  return tex.names[name];
}

TextId tex_job_name(void) {
  size_t length = 0;
  const char *const text = tex.is_understood ? luatex_job(&length) : NULL;
  return text ? stream_bytes(text, length) : 0;
}

// Goes outwards through the running macros, those that TeX has dropped among them.
typedef struct {
  uint32_t levels_left;
  Level level, above; // the one just visited, and the one before it
  bool has_macro_above;
  bool has_peeked;      // `above` is a token that was put back by what runs above it
  uint32_t tokens_left; // that the search for dropped macros may still read
} Walk;

static Walk walk_start(void) {
  const uint32_t count = luatex_level_count();
  return (Walk){count < LEVEL_LIMIT ? count : 0, .tokens_left = CALLEE_TOKEN_BUDGET};
}

static bool walk_step(Walk *walk) {
  if (!walk->levels_left) return false;
  walk->has_peeked = walk->level.is_put_back && !walk->above.is_inserted;
  walk->above = walk->level;
  walk->has_macro_above |= walk->above.kind == LEVEL_MACRO;
  walk->level = luatex_level(--walk->levels_left);
  return true;
}

// The macro that the current level called, if it has ended and what it started is still running;
// and so on for what that called last, while it is not the format's. Returns how many there are.
static size_t walk_dropped_macros(Walk *walk, ControlSequence dropped[DROPPED_LIMIT]) {
  if (!walk->has_macro_above || walk->above.is_inserted) return 0;
  size_t count = 0;
  for (ControlSequence callee = callee_of(&walk->level, walk->has_peeked, &walk->tokens_left);
       callee && callee != walk->above.name; callee = last_callee_of(callee, &walk->tokens_left)) {
    dropped[count++] = callee;
    if (count == DROPPED_LIMIT || !origin_of(luatex_macro(callee)).place.file) break;
  }
  return count;
}

static Origin origin_of_dropped(ControlSequence name) {
  Origin origin = origin_of(luatex_macro(name));
  origin.is_by_proxy = origin.is_by_proxy && !hook_is_documents(name);
  return origin;
}

static Origin origin_of_running(const Level *macro) {
  const Origin origin = origin_of(macro->start);
  if (!origin.is_by_proxy) return origin;
  const Place added = hook_place(macro);
  return added.file ? (Origin){added, false}
                    : (Origin){origin.place, !hook_is_documents(macro->name)};
}

static void push_macro(Stack *stack, ControlSequence name, Origin origin) {
  stack_push(stack, (Frame){FRAME_MACRO, origin.is_by_proxy, name_id(name), .place = origin.place});
}

void tex_stack_gather(Stack *stack) {
  if (!tex.is_understood) return;
  const size_t first = stack->count;
  for (Walk walk = walk_start(); walk_step(&walk);) {
    const Level *const level = &walk.level;
    const bool has_room = stack->count - first < INNER_MACROS || walk.levels_left < OUTER_LEVELS;
    ControlSequence dropped[DROPPED_LIMIT];
    for (size_t index = has_room ? walk_dropped_macros(&walk, dropped) : 0; index-- > 0;)
      push_macro(stack, dropped[index], origin_of_dropped(dropped[index]));
    if (level->kind == LEVEL_MACRO && has_room)
      push_macro(stack, level->name, origin_of_running(level));
    if (level->kind == LEVEL_OUTPUT) stack_push(stack, (Frame){.kind = FRAME_OUTPUT});
    if (level->kind == LEVEL_FILE)
      stack_push(stack, (Frame){FRAME_FILE, .place = place_in_file(level->file)});
  }
  stack_reverse_from(stack, first);
}

void tex_stack_places(Place *macro, Place *reading) {
  *macro = *reading = (Place){0};
  if (!tex.is_understood) return;
  *reading = place_being_read();
  for (Walk walk = walk_start(); !macro->file && walk_step(&walk);) {
    ControlSequence dropped[DROPPED_LIMIT];
    for (size_t index = walk_dropped_macros(&walk, dropped); !macro->file && index-- > 0;)
      *macro = origin_of(luatex_macro(dropped[index])).place;
    if (!macro->file && walk.level.kind == LEVEL_MACRO)
      *macro = origin_of_running(&walk.level).place;
    if (walk.level.kind == LEVEL_FILE) return;
  }
}

// The first file is open, but not yet read, while the format runs \everyjob.
static bool has_started_reading(void) {
  if (!tex.is_understood) return tex.is_checked;
  for (uint32_t index = 0; index < luatex_level_count() && index < LEVEL_LIMIT; index++) {
    const Level level = luatex_level(index);
    if (level.kind == LEVEL_FILE)
      return level.next > level.start || luatex_file_line(level.file) > 1;
  }
  return false;
}

Stage tex_stage(void) {
  if (tex.stage == STAGE_FORMAT && has_started_reading()) tex.stage = STAGE_PREAMBLE;
  if (tex.stage != STAGE_BODY &&
      (tex.no_document ? luatex_pages() || luatex_is_relax(tex.no_document)
                       : luatex_page_has_begun()))
    tex.stage = STAGE_BODY;
  return tex.stage;
}
