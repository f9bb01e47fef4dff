// Calling a macro: matching its pattern, and gathering its arguments.
#include "engine/macro/input.h"

typedef struct {
  Processor *processor;
  Token name;
  uint32_t line;
} Call;

// For a token that no argument may hold, or only inside braces.
static noreturn void fail_in_argument(const Call *call, Token token) {
  const char *cause = "has an extra }";
  if (token == PAR_TOKEN) cause = "is still open where the paragraph ends";
  if (token == END_OF_FILE_TOKEN) cause = "is still open where the file ends";
  macro_fail_at(call->processor, call->line, "runaway argument: an argument of %s %s",
                describe(call->processor, call->name), cause);
}

ALWAYS_INLINE void append_to_argument(const Call *call, TokenList *list, Token token) {
  if (UNLIKELY(token == PAR_TOKEN || token == END_OF_FILE_TOKEN)) fail_in_argument(call, token);
  append_token(call->processor, list, token);
}

// After a {. Appends what stands before the matching }.
ALWAYS_INLINE void read_group(const Call *call, TokenList *list) {
  for (uint32_t depth = 1;;) {
    const Token token = next_token(call->processor);
    depth += token == BEGIN_GROUP_TOKEN;
    if (token == END_GROUP_TOKEN && --depth == 0) return;
    append_to_argument(call, list, token);
  }
}

static Argument read_undelimited(const Call *call) {
  Token token = next_token(call->processor);
  while (token == SPACE_TOKEN) token = next_token(call->processor);
  TokenList list = {0};
  if (token == END_GROUP_TOKEN) fail_in_argument(call, token);
  if (token == BEGIN_GROUP_TOKEN)
    read_group(call, &list);
  else
    append_to_argument(call, &list, token);
  return (Argument){list, cursor_of(&list)};
}

ALWAYS_INLINE bool is_at_delimiter(const Processor *processor, const Cursor *pattern) {
  return pattern->remaining && *token_at(&processor->store, pattern->place) != MATCH_TOKEN;
}

// Copies the delimiter out of the pattern, with the borders of Knuth, Morris and Pratt: how much
// of it is still matched when the token after each prefix does not fit.
static uint32_t take_delimiter(Processor *processor, Cursor *pattern) {
  require_memory(processor, ARRAY_RESERVE(&processor->delimiter, pattern->remaining) &&
                                ARRAY_RESERVE(&processor->borders, pattern->remaining));
  Token *const delimiter = processor->delimiter.items;
  uint32_t *const borders = processor->borders.items;
  uint32_t length = 0;
  for (uint32_t border = 0; is_at_delimiter(processor, pattern); borders[length++] = border) {
    const Token token = delimiter[length] = cursor_take(&processor->store, pattern);
    while (border && delimiter[border] != token) border = borders[border - 1];
    border += length && delimiter[border] == token;
  }
  return length;
}

static Argument read_delimited(const Call *call, Cursor *pattern) {
  Processor *const processor = call->processor;
  const uint32_t length = take_delimiter(processor, pattern);
  const Token *const delimiter = processor->delimiter.items;
  TokenList list = {0};
  uint32_t first_group_count = 0; // the tokens of a group that starts the argument
  for (uint32_t matched = 0; matched < length;) {
    const Token token = next_token(processor);
    while (matched && token != delimiter[matched]) {
      const uint32_t kept = processor->borders.items[matched - 1];
      for (uint32_t index = 0; index < matched - kept; index++)
        append_token(processor, &list, delimiter[index]);
      matched = kept;
    }
    if (token == delimiter[matched]) {
      matched++;
      continue;
    }
    if (token == END_GROUP_TOKEN) fail_in_argument(call, token);
    append_to_argument(call, &list, token);
    if (token != BEGIN_GROUP_TOKEN) continue;
    const bool is_first = list.count == 1;
    read_group(call, &list);
    append_token(processor, &list, END_GROUP_TOKEN);
    if (is_first) first_group_count = list.count;
  }
  if (!list.count || list.count != first_group_count) return (Argument){list, cursor_of(&list)};
  return (Argument){list, {place_after(&processor->store, list.first), list.count - 2}};
}

static uint32_t read_arguments(const Call *call, Cursor pattern, Argument *arguments) {
  Processor *const processor = call->processor;
  uint32_t count = 0;
  while (pattern.remaining) {
    const Token wanted = cursor_take(&processor->store, &pattern);
    if (wanted == MATCH_TOKEN)
      arguments[count++] = is_at_delimiter(processor, &pattern) ? read_delimited(call, &pattern)
                                                                : read_undelimited(call);
    else if (next_token(processor) != wanted)
      macro_fail(processor, "the use of %s does not match its definition",
                 describe(processor, call->name));
  }
  return count;
}

void call_macro(Processor *processor, Token name, uint32_t index) {
  // Nothing is defined while arguments are read, so the macro stays where it is.
  Macro *const macro = &processor->macros.items[index];
  processor->last_called = name;
  Argument arguments[MOST_PARAMETERS];
  const uint32_t count = read_arguments(&(Call){processor, name, processor->line},
                                        cursor_of(&macro->pattern), arguments);
  macro->references++;
  pop_ended_lists(processor);
  Level *const level = push_level(processor, LEVEL_MACRO, cursor_of(&macro->body));
  level->macro = index;
  level->arguments = processor->arguments_end;
  for (uint32_t taken = 0; taken < count; taken++) *processor->arguments_end++ = arguments[taken];
}
