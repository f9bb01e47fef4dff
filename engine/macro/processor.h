// The macro processor's state, and what its files offer each other. All fail through macro_fail.
#pragma once

#include "base/map.h"
#include "engine/macro/token_lists.h"
#include "engine/state.h"

#include <utf8proc.h>

enum {
  INPUT_LEVEL_LIMIT = 10000,
  EXPANSION_DEPTH_LIMIT = 2000, // each level takes C stack
  PRINTED_LEVEL_LIMIT = 127,
  GROUP_LIMIT = 10000,
  CONDITION_LIMIT = 100000,
  SAVE_LIMIT = 1000000,
  NAME_LIMIT = 1000000,
  NAMES_LIMIT_BYTES = 32 << 20,
  MOST_PARAMETERS = 9,
};

typedef struct {
  TokenList pattern, body;
  uint32_t references; // or, while unused, the next unused macro
  Place body_end;
} Macro;

typedef struct {
  TokenList list;
  Cursor text; // the list without the braces around it
} Argument;

typedef enum {
  LEVEL_TEXT,
  LEVEL_BORROWED, // an argument, or a token that was pushed back
  LEVEL_INSERTED,
  LEVEL_MACRO
} LevelKind;

typedef struct {
  Cursor cursor; // empty for text
  LevelKind kind;
  union {
    TokenList inserted; // freed with the level
    struct {
      uint32_t macro;
      Argument *arguments;
    };
  };
} Level;

typedef enum { AT_LINE_START, IN_LINE, SKIPPING_SPACES } LexerState;

// Reads the file, or what Lua printed.
typedef struct {
  const char *at; // its text ends in a NUL
  LexerState state;
  bool is_verbatim, has_ended_line;
  bool ends_line;                           // the NUL counts as the end of a line
  char *printed, *next_piece, *printed_end; // none for the file
} Lexer;

typedef struct {
  uint32_t offset, length; // in the spellings
} Name;

typedef struct {
  ARRAY(Meaning) meanings; // by name
  ARRAY(Name) entries;
  Buffer spellings;
  Map indices; // by the hash of a spelling, or the next key that is free
} Names;

typedef struct {
  Meaning before;
  uint32_t index;
  bool is_name; // else a register
} Saved;

typedef struct {
  size_t saved_count;
  uint32_t line;
  bool is_box;
} Group;

typedef enum { AWAITS_OUTCOME, AWAITS_ELSE_OR_FI, AWAITS_FI } ConditionState;

typedef struct {
  ConditionState state;
  uint32_t line;
} Condition;

// What new characters get.
typedef struct {
  Node attributes;
  uint32_t font;
  WordRules rules;
} Style;

// A paragraph or a box that is being gathered.
typedef struct {
  Buffer text;
  ARRAY(Inline) inlines;
  Style first_style, style;
  scaled size;
  PackMode mode;
  bool is_box;
} OpenList;

typedef struct {
  Level *top;
  TokenStore store;
  Names names;
  Engine *engine;
  const Text *text;
  uint32_t line;
  uint32_t expansion_depth;
  Token last_called; // for errors

  Level *levels; // INPUT_LEVEL_LIMIT of them
  Level *last_level;
  Argument *arguments, *arguments_end; // room for all the levels'
  Lexer lexers[PRINTED_LEVEL_LIMIT + 1];
  Lexer *lexer;

  ARRAY(Macro) macros;
  uint32_t unused_macro; // its index plus 1
  ARRAY(Token) delimiter;
  ARRAY(uint32_t) borders;
  ARRAY(Condition) conditions;
  Buffer spelling; // a stack of names being made, and of text being shown

  ARRAY(Saved) saved;
  ARRAY(Group) groups;
  uint16_t *register_levels; // as Meaning.level, for each \count and then for \language

  ARRAY(OpenList) lists; // kept for reuse
  size_t list_depth;
  OpenList *list;        // the innermost; NULL between paragraphs
  size_t gathered_bytes; // in the open lists, with an allowance for their nodes and boxes
  bool style_is_stale;

  // See review_progress.
  int64_t work_left, work_limit;
  const char *reviewed_position;
  uint32_t reviews, uncounted_reviews; // at that position
  bool has_counted;
} Processor;

// errors.c
noreturn void macro_fail(Processor *processor, const char *format, ...) PRINTF_LIKE(2);
noreturn void macro_fail_at(Processor *processor, uint32_t line, const char *format, ...)
    PRINTF_LIKE(3);
// For a limit that only a document which has run away should reach.
noreturn void fail_runaway(Processor *processor, long limit, const char *of_what);
noreturn void fail_out_of_tokens(Processor *processor);
void review_progress(Processor *processor);
// How a message names a token. For errors only: it is valid until the next call.
const char *describe(Processor *processor, Token token);

// names.c
void define_primitives(Processor *processor);
Token find_name(Processor *processor, const char *spelling, size_t length);
bool name_is_character(const Processor *processor, Token name, uint32_t *character);
// Appends a token as TeX shows it.
void show_token(const Processor *processor, Token token, Buffer *shown);

// tokeniser.c
bool is_letter(uint32_t character);
// False when the innermost text has ended.
bool read_token(Processor *processor, Token *token);
void open_printed(Processor *processor, const char *printed, size_t length);
void close_printed(Processor *processor);

// scopes.c
void begin_group(Processor *processor, bool is_box);
// Returns whether the group was a box's.
bool end_group(Processor *processor);
// The name takes over a macro's reference.
void set_meaning(Processor *processor, Token name, Meaning meaning, bool global);
enum { LANGUAGE_REGISTER = COUNT_REGISTERS };
void set_register(Processor *processor, uint32_t index, int32_t value, bool global);
void set_attribute(Processor *processor, uint32_t index, int32_t value, bool global);

// definitions.c
void free_macro(Processor *processor, uint32_t index);
void define_macro(Processor *processor, bool expands, bool global);
// Appends the expansion of a text in braces to the spelling, as \message shows it.
void show_expanded_text(Processor *processor, const char *command, bool drops_par);

// calls.c
void call_macro(Processor *processor, Token name, uint32_t index);
void call_with_arguments(Processor *processor, uint32_t index);

// expand.c
void expand_primitive(Processor *processor, Token token, Command command);

// conditions.c
void begin_condition(Processor *processor, Command command);
void end_branch(Processor *processor, Token token, Command command);
noreturn void fail_open_condition(Processor *processor);

// numbers.c

int32_t scan_integer(Processor *processor);
uint32_t scan_register_number(Processor *processor);
bool scan_keyword(Processor *processor, const char *keyword);
// Starts at *token, and leaves the token after the digits there.
int32_t scan_decimal_digits(Processor *processor, Token *token);
int32_t scan_unsigned(Processor *processor, Token first);

// dimensions.c
scaled scan_dimension(Processor *processor);
GlueSpec scan_glue(Processor *processor);

// assignments.c
void assign(Processor *processor, Token token);
Token scan_name(Processor *processor);

// material.c
void add_character(Processor *processor, uint32_t character);
void add_spacing(Processor *processor, Command command); // \hskip, \kern or \penalty
void begin_box(Processor *processor);
void end_box(Processor *processor);
void end_paragraph(Processor *processor);

ALWAYS_INLINE void require_memory(Processor *processor, bool succeeded) {
  if (UNLIKELY(!succeeded)) pool_out_of_memory(&processor->engine->pool);
}

ALWAYS_INLINE void charge_work(Processor *processor, size_t units) {
  if (UNLIKELY((processor->work_left -= (int64_t)units) < 0)) review_progress(processor);
}

// Whoever calls this lowers expansion_depth again.
ALWAYS_INLINE void enter_expansion(Processor *processor) {
  if (UNLIKELY(++processor->expansion_depth > EXPANSION_DEPTH_LIMIT))
    fail_runaway(processor, EXPANSION_DEPTH_LIMIT, "nested expansions");
}

ALWAYS_INLINE Meaning meaning_of(const Processor *processor, Token token) {
  if (token_is_name(token)) return processor->names.meanings.items[token - FIRST_NAME];
  return (Meaning){.command = (uint8_t)token_category(token),
                   .value = (int32_t)token_character(token)};
}

ALWAYS_INLINE Command command_of(const Processor *processor, Token token) {
  return meaning_of(processor, token).command;
}

ALWAYS_INLINE bool is_variable(Command command) {
  return command >= FIRST_VARIABLE && command < FIRST_EXPANDABLE;
}

ALWAYS_INLINE int32_t *register_address(const Processor *processor, uint32_t index) {
  Engine *const engine = processor->engine;
  return index == LANGUAGE_REGISTER ? &engine->parameters.language : &engine->counts[index];
}

ALWAYS_INLINE void append_token(Processor *processor, TokenList *list, Token token) {
  if (UNLIKELY(!token_list_append(&processor->store, list, token))) fail_out_of_tokens(processor);
}

ALWAYS_INLINE void release_macro(Processor *processor, uint32_t index) {
  if (UNLIKELY(--processor->macros.items[index].references == 0)) free_macro(processor, index);
}

// As buffer_append_character, but quick while there is room, and it leaves no NUL at the end.
ALWAYS_INLINE void put_character(Buffer *buffer, uint32_t character) {
  if (LIKELY(character < 0x80 && buffer->length + 1 < buffer->capacity))
    buffer->bytes[buffer->length++] = (char)character;
  else if (buffer->length + sizeof character < buffer->capacity)
    buffer->length +=
        (size_t)utf8proc_encode_char((int32_t)character, (uint8_t *)buffer->bytes + buffer->length);
  else
    buffer_append_character(buffer, character);
}
