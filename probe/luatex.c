#include "probe/luatex.h"

#include "base/array.h"
#include "probe/guard.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
  STATE_TOKEN_LIST = 0,
  LIST_BACKED_UP = 3,
  LIST_LAST_CALLED = 5, // parameters, templates, backed-up and inserted tokens, and macros
  LIST_MACRO = 5,
  LIST_OUTPUT = 6,
  LIST_KINDS = 24,
  FIRST_STRING = 0x200000, // lower numbers are single characters
  CONTROL_TOKEN = 0x1FFFFFFF,
  CHARACTER_BITS = 21,
  CATEGORY_BEGIN = 1,
  CATEGORY_END = 2,
  CATEGORY_ARGUMENT = 5,
  CATEGORY_PARAMETER = 13,
  END_OF_PARAMETERS = 14 << CHARACTER_BITS,
  MACRO_COMMANDS = 4, // plain, \long, \outer, and both
  MODES = 3,
  COMMAND_LIMIT = 256,
};

static const char ACTIVE_PREFIX[] = "\xEF\xBF\xBF"; // an active character's name starts so

typedef struct {
  int32_t start, next, limit, name, synctex_tag;
  uint16_t state, index;
  int16_t catcode_table;
  int8_t is_partial, is_unfiltered;
} InputState;

typedef struct {
  int32_t token, next;
} TokenWord;

typedef struct {
  int32_t next, text;
} HashEntry;

typedef struct {
  uint16_t level, command;
  int32_t value;
} Meaning;

typedef struct {
  const char *bytes;
  size_t length;
} PoolString;

typedef struct {
  int32_t code;
  const char *name;
  int32_t lua_key;
} CommandName;

typedef void (*Action)(void);

// Each points to the engine's variable of the same name.
#define TEX_VARIABLES(X)                                                                           \
  X(InputState *, input_stack)                                                                     \
  X(InputState, cur_input)                                                                         \
  X(int32_t, input_ptr)                                                                            \
  X(int32_t, in_open)                                                                              \
  X(int32_t, line)                                                                                 \
  X(int32_t *, line_stack)                                                                         \
  X(char **, full_source_filename_stack)                                                           \
  X(int32_t *, param_stack)                                                                        \
  X(char *, buffer)                                                                                \
  X(TokenWord *, fixmem)                                                                           \
  X(uint32_t, fix_mem_max)                                                                         \
  X(HashEntry *, hash)                                                                             \
  X(int32_t, hash_top)                                                                             \
  X(Meaning *, eqtb)                                                                               \
  X(PoolString *, string_pool)                                                                     \
  X(int32_t, str_ptr)                                                                              \
  X(int32_t, job_name)                                                                             \
  X(int32_t, no_new_control_sequence)                                                              \
  X(int32_t, cur_cmd)                                                                              \
  X(int32_t, def_ref)                                                                              \
  X(int32_t, warning_index)                                                                        \
  X(CommandName, command_names)

#define OPTIONAL_VARIABLES(X)                                                                      \
  X(lua_State *, Luas)                                                                             \
  X(int32_t, shellenabledp)                                                                        \
  X(int32_t, lua_only)                                                                             \
  X(const char *, luatex_banner)                                                                   \
  X(const char *, last_lua_error)                                                                  \
  X(const char *, dump_name)                                                                       \
  X(FILE **, input_file)                                                                           \
  X(int32_t *, input_file_callback_id)                                                             \
  X(Action *, jump_table)                                                                          \
  X(int32_t, total_pages)                                                                          \
  X(int32_t, page_contents)                                                                        \
  X(int32_t, callback_count)                                                                       \
  X(uint8_t *, varmem_sizes)                                                                       \
  X(int32_t, var_mem_max)

static struct {
#define DECLARE(type, name) __typeof__(type) *(name);
  TEX_VARIABLES(DECLARE)
  OPTIONAL_VARIABLES(DECLARE)
  Action prefixed_command;
  ControlSequence (*string_lookup)(const char *name, size_t length);
  bool has_all;
  // The codes of commands, which differ between versions.
  int32_t first_macro, definition, prefix, commands_in_mode;
  ControlSequence undefined;
} engine;

bool luatex_find(void) {
#define FIND(type, name) engine.name = dlsym(RTLD_DEFAULT, #name);
#define IS_FOUND(type, name) engine.name &&
  TEX_VARIABLES(FIND)
  OPTIONAL_VARIABLES(FIND)
  FIND(, prefixed_command)
  FIND(, string_lookup)
  engine.has_all = TEX_VARIABLES(IS_FOUND) engine.prefixed_command && engine.string_lookup;
  return engine.Luas && !(engine.lua_only && *engine.lua_only);
}

lua_State *luatex_lua(void) {
  return *engine.Luas;
}

const char *luatex_banner(void) {
  return engine.luatex_banner ? *engine.luatex_banner : NULL;
}

const char *luatex_format(void) {
  return engine.dump_name ? *engine.dump_name : NULL;
}

const char *luatex_lua_error(void) {
  return engine.last_lua_error ? *engine.last_lua_error : NULL;
}

void luatex_forbid_shell_escape(void) {
  if (engine.shellenabledp) *engine.shellenabledp = false;
}

uint32_t luatex_pages(void) {
  return engine.total_pages ? (uint32_t)*engine.total_pages : 0;
}

uint64_t luatex_callbacks(void) {
  return engine.callback_count ? (uint32_t)*engine.callback_count : NOT_COUNTED;
}

uint64_t luatex_live_nodes(void) {
  if (!engine.varmem_sizes || !*engine.varmem_sizes || !engine.var_mem_max) return NOT_COUNTED;
  const uint8_t *const sizes = *engine.varmem_sizes; // not 0 where a live node starts
  const size_t count = (size_t)*engine.var_mem_max;
  enum { BLOCK = 128 }; // a loop of known length, with a sum of one byte, is vectorised
  uint64_t live = 0;
  size_t at = 0;
  for (; at + BLOCK <= count; at += BLOCK) {
    uint8_t in_block = 0;
    for (size_t index = 0; index < BLOCK; index++)
      in_block = (uint8_t)(in_block + (sizes[at + index] != 0));
    live += in_block;
  }
  for (; at < count; at++) live += sizes[at] != 0;
  return live;
}

bool luatex_page_has_begun(void) {
  return luatex_pages() || (engine.page_contents && *engine.page_contents);
}

bool luatex_is_running(void) {
  return engine.jump_table && *engine.jump_table;
}

uint32_t luatex_level_count(void) {
  return (uint32_t)*engine.input_ptr + 1;
}

static const InputState *input_state(uint32_t index) {
  return index == (uint32_t)*engine.input_ptr ? engine.cur_input : &(*engine.input_stack)[index];
}

__attribute__((always_inline)) inline Level luatex_level(uint32_t index) {
  const InputState *const state = input_state(index);
  Level level = {.start = state->start, .next = state->next, .arguments = state->limit};
  if (state->state != STATE_TOKEN_LIST) {
    level.file = state->index;
    level.kind = luatex_file_path(level.file) ? LEVEL_FILE : LEVEL_OTHER;
    return level;
  }
  level.kind = state->index == LIST_MACRO    ? LEVEL_MACRO
               : state->index == LIST_OUTPUT ? LEVEL_OUTPUT
                                             : LEVEL_TOKENS;
  level.is_inserted = state->index > LIST_LAST_CALLED;
  level.is_put_back = state->index == LIST_BACKED_UP && state->next == state->start;
  level.name = level.kind == LEVEL_MACRO ? state->name : 0;
  return level;
}

uint32_t luatex_open_files(void) {
  return *engine.in_open < OPEN_FILE_LIMIT ? (uint32_t)*engine.in_open : OPEN_FILE_LIMIT - 1;
}

const char *luatex_file_path(uint32_t file) {
  return file && file <= luatex_open_files() ? (*engine.full_source_filename_stack)[file] : NULL;
}

uint32_t luatex_file_line(uint32_t file) {
  return (uint32_t)(file == (uint32_t)*engine.in_open ? *engine.line
                                                      : (*engine.line_stack)[file + 1]);
}

const char *luatex_line_text(const Level *level) {
  return *engine.buffer + level->start;
}

// This leaves the stream alone, as the engine may have been interrupted in it.
size_t luatex_read_back(const Level *level, char *text, size_t most) {
  if (!engine.input_file || !engine.input_file_callback_id ||
      (*engine.input_file_callback_id)[level->file] > 0)
    return 0;
  const FILE *const stream = (*engine.input_file)[level->file];
  if (!stream) return 0;
  const off_t end =
      lseek(stream->_fileno, 0, SEEK_CUR) - (stream->_IO_read_end - stream->_IO_read_ptr);
  if (end <= 0) return 0;
  const size_t length = (size_t)end < most ? (size_t)end : most;
  return pread(stream->_fileno, text, length, end - (off_t)length) == (ssize_t)length ? length : 0;
}

__attribute__((always_inline)) inline Token luatex_token(TokenPointer pointer) {
  if (pointer <= 0 || (uint32_t)pointer > *engine.fix_mem_max)
    return (Token){TOKEN_CHARACTER, 0, 0};
  const TokenWord word = (*engine.fixmem)[pointer];
  if (word.token >= CONTROL_TOKEN)
    return (Token){TOKEN_CONTROL, word.token - CONTROL_TOKEN, word.next};
  const int32_t category = word.token >> CHARACTER_BITS;
  const TokenKind kind = category == CATEGORY_BEGIN        ? TOKEN_BEGIN
                         : category == CATEGORY_END        ? TOKEN_END
                         : category == CATEGORY_ARGUMENT   ? TOKEN_ARGUMENT
                         : category == CATEGORY_PARAMETER  ? TOKEN_PARAMETER
                         : word.token == END_OF_PARAMETERS ? TOKEN_BODY
                                                           : TOKEN_CHARACTER;
  return (Token){kind, word.token & ((1 << CHARACTER_BITS) - 1), word.next};
}

TokenPointer luatex_argument(const Level *macro, int32_t number) {
  return (*engine.param_stack)[macro->arguments + number - 1];
}

ControlSequence luatex_lookup(const char *name, size_t length) {
  // The engine may have been interrupted in \csname, while looking a name up adds it.
  const int32_t before = *engine.no_new_control_sequence;
  *engine.no_new_control_sequence = true;
  const ControlSequence found = length ? engine.string_lookup(name, length) : 0;
  *engine.no_new_control_sequence = before;
  return found == engine.undefined ? 0 : found;
}

static const char *pool_string(int32_t number, size_t *length) {
  if (number < FIRST_STRING || number >= *engine.str_ptr) return NULL;
  const PoolString *const string = &(*engine.string_pool)[number - FIRST_STRING];
  *length = string->length;
  return string->bytes;
}

const char *luatex_name(ControlSequence name, size_t *length) {
  const char *const text =
      name > 1 && name <= *engine.hash_top ? pool_string((*engine.hash)[name].text, length) : NULL;
  const size_t prefix = sizeof ACTIVE_PREFIX - 1;
  if (!text || *length <= prefix || memcmp(text, ACTIVE_PREFIX, prefix) != 0) return text;
  *length -= prefix;
  return text + prefix;
}

const char *luatex_job(size_t *length) {
  return pool_string(*engine.job_name, length);
}

TokenPointer luatex_macro(ControlSequence name) {
  const Meaning meaning = (*engine.eqtb)[name];
  return (uint32_t)(meaning.command - engine.first_macro) < MACRO_COMMANDS ? meaning.value : 0;
}

bool luatex_is_relax(ControlSequence name) {
  return (*engine.eqtb)[name].command == 0;
}

static int32_t command_code(const char *name) {
  for (int32_t code = 0; code < COMMAND_LIMIT && engine.command_names[code].code >= 0; code++)
    if (engine.command_names[code].name && !strcmp(engine.command_names[code].name, name))
      return code;
  return -1;
}

// The table has a row for each mode, and the first starts at 1.
static Action *action_of(int32_t mode, int32_t command) {
  return &(*engine.jump_table)[1 + mode * engine.commands_in_mode + command];
}

static bool understands_commands(void) {
  engine.first_macro = command_code("call");
  engine.definition = command_code("def");
  engine.prefix = command_code("prefix");
  engine.commands_in_mode = command_code("undefined_cs");
  bool is_known = engine.first_macro > 0 && engine.definition > 0 && engine.prefix > 0 &&
                  engine.commands_in_mode > engine.definition &&
                  command_code("long_outer_call") == engine.first_macro + MACRO_COMMANDS - 1;
  for (int32_t mode = 0; is_known && mode < MODES; mode++)
    is_known = *action_of(mode, engine.definition) == engine.prefixed_command &&
               *action_of(mode, engine.prefix) == engine.prefixed_command;
  return is_known;
}

// No format is known to give \gdef another meaning.
static bool understands_names(void) {
  static const char absent[] = "\x01 no such name";
  engine.undefined = luatex_lookup(absent, strlen(absent));
  const ControlSequence known = luatex_lookup("gdef", strlen("gdef"));
  size_t length = 0;
  const char *const text = luatex_name(known, &length);
  return text && length == strlen("gdef") && !memcmp(text, "gdef", length) &&
         (*engine.eqtb)[known].command == engine.definition;
}

static bool is_sound_list(const InputState *state) {
  if (state->index >= LIST_KINDS || (uint32_t)state->start > *engine.fix_mem_max) return false;
  size_t length = 0;
  return state->index != LIST_MACRO || luatex_name(state->name, &length);
}

static bool understands_input(void) {
  int32_t files = 0;
  for (uint32_t index = 0; index < luatex_level_count(); index++) {
    const InputState *const state = input_state(index);
    if (state->state == STATE_TOKEN_LIST ? !is_sound_list(state) : state->index != files++)
      return false;
  }
  return files == *engine.in_open + 1;
}

static void check_tex(void *is_understood) {
  *(bool *)is_understood = understands_commands() && understands_names() && understands_input();
}

bool luatex_understands_tex(void) {
  bool is_understood = false;
  return engine.has_all && guarded(check_tex, &is_understood) && is_understood;
}

void luatex_watch_definitions(void (*replacement)(void)) {
  for (int32_t mode = 0; mode < MODES; mode++)
    *action_of(mode, engine.definition) = *action_of(mode, engine.prefix) = replacement;
}

bool luatex_is_at_prefix(void) {
  return *engine.cur_cmd == engine.prefix;
}

// Scanning a definition leaves its name and its tokens in two variables.
ControlSequence luatex_assign(void) {
  const int32_t name = *engine.warning_index, tokens = *engine.def_ref;
  engine.prefixed_command();
  const bool has_scanned = name != *engine.warning_index || tokens != *engine.def_ref;
  return has_scanned && *engine.def_ref && luatex_macro(*engine.warning_index) == *engine.def_ref
             ? *engine.warning_index
             : 0;
}
