// An origin goes with a macro's tokens and not with its name, so it follows \let, and comes back
// with an old meaning at the end of a group.
#include "probe/origins.h"

#include "probe/stream.h"

#include <string.h>

enum {
  TOKEN_LIMIT = 1 << 27, // a macro beyond these limits counts as the format's
  TEXT_LIMIT = 1 << 26,
  PLACE_LIMIT = 1 << 24,
  LONGEST_PREFIX = 4, // tokens before a name, as in \global\long\protected\def
  KEPT_PATH_BYTES = 1024,
};

// An index into `places`, doubled, plus 1 if the macro was defined by proxy.
typedef uint32_t PackedOrigin;

typedef struct {
  TextId id;
  char path[KEPT_PATH_BYTES];
} OpenFile;

static struct {
  PackedOrigin *of_tokens;
  Place *places;
  uint32_t last_place;
  OpenFile *files;
  void (*before_each)(void);
  bool (*chooses)(const char *path);
  bool *is_chosen; // by TextId
} origins;

static uint32_t file_on_disk(uint32_t innermost) {
  while (innermost && !luatex_file_path(innermost)) innermost--;
  return innermost;
}

static TextId file_id(uint32_t file) {
  const char *const path = luatex_file_path(file);
  if (!path) return 0;
  OpenFile *const known = &origins.files[file];
  if (known->id && !strncmp(known->path, path, sizeof known->path)) return known->id;
  const TextId parent = file_id(file_on_disk(file - 1));
  const FileRecord record = {stream_text(path), parent};
  STREAM_WRITE(RECORD_FILE, record);
  const size_t length = strnlen(path, sizeof known->path - 1);
  memcpy(known->path, path, length + 1);
  if (origins.is_chosen && record.path < TEXT_LIMIT)
    origins.is_chosen[record.path] = origins.chooses(path);
  return known->id = record.path;
}

void origins_choose_files(bool (*chooses)(const char *path)) {
  origins.chooses = chooses;
  origins.is_chosen = sparse_table(TEXT_LIMIT);
}

bool origins_file_is_chosen(TextId file) {
  return origins.is_chosen && file < TEXT_LIMIT && origins.is_chosen[file];
}

Place place_in_file(uint32_t file) {
  return (Place){file_id(file), luatex_file_line(file)};
}

Place place_being_read(void) {
  const uint32_t file = file_on_disk(luatex_open_files());
  return file ? place_in_file(file) : (Place){0};
}

static PackedOrigin origin_here(void) {
  const Place here = place_being_read(), last = origins.places[origins.last_place];
  if (here.file != last.file || here.line != last.line) {
    if (origins.last_place + 1 == PLACE_LIMIT) return 0;
    origins.places[++origins.last_place] = here;
  }
  return 2 * origins.last_place;
}

static PackedOrigin packed_origin_of(TokenPointer macro) {
  return (uint32_t)macro < TOKEN_LIMIT ? origins.of_tokens[macro] : 0;
}

Origin origin_of(TokenPointer macro) {
  const PackedOrigin packed = packed_origin_of(macro);
  return (Origin){origins.places[packed / 2], packed % 2};
}

// The level that TeX's next token will come from.
static Level next_source(void) {
  for (uint32_t index = luatex_level_count() - 1;; index--) {
    const Level level = luatex_level(index);
    if (level.next || !index || level.kind == LEVEL_FILE || level.kind == LEVEL_OTHER) return level;
  }
}

// A name that stands in a file is that file's. One that stands in a macro is a variable of that
// macro, such as \iterate in \loop, and shares its origin. Any other came from some caller.
static void define(void) {
  origins.before_each();
  const Level source = next_source();
  ControlSequence ahead[LONGEST_PREFIX];
  size_t seen = 0;
  PackedOrigin inherited = 0;
  if (source.kind == LEVEL_MACRO) {
    // Now, since the macro may be freed as the definition reads its last token.
    inherited = packed_origin_of(source.start);
    const size_t most = luatex_is_at_prefix() ? LONGEST_PREFIX : 1;
    for (TokenPointer at = source.next; at && seen < most;) {
      const Token token = luatex_token(at);
      if (token.kind != TOKEN_CONTROL) break;
      ahead[seen++] = token.value;
      at = token.next;
    }
  }
  const ControlSequence name = luatex_assign();
  const TokenPointer macro = name ? luatex_macro(name) : 0;
  if (!macro || macro >= TOKEN_LIMIT) return;
  for (size_t index = 0; index < seen; index++) {
    if (ahead[index] != name) continue;
    origins.of_tokens[macro] = inherited;
    return;
  }
  samples_hold();
  origins.of_tokens[macro] = origin_here() + (source.kind != LEVEL_FILE);
  samples_release();
}

bool origins_start(void (*before_each)(void)) {
  origins.of_tokens = sparse_table(TOKEN_LIMIT * sizeof *origins.of_tokens);
  origins.places = sparse_table(PLACE_LIMIT * sizeof *origins.places);
  origins.files = sparse_table(OPEN_FILE_LIMIT * sizeof *origins.files);
  origins.before_each = before_each;
  if (!origins.of_tokens || !origins.places || !origins.files) return false;
  luatex_watch_definitions(define);
  return true;
}
