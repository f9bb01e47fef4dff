// Calling a macro: matching its pattern, and gathering its arguments.
#include "engine/macro/input.h"

typedef struct {
  Processor *processor;
  const TokenList *pattern;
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
  Processor *const processor = call->processor;
  Cursor input = processor->top->cursor;
  for (uint32_t depth = 1;;) {
    const Token token = next_token_from(processor, &input);
    depth += token == BEGIN_GROUP_TOKEN;
    if (token == END_GROUP_TOKEN && --depth == 0) break;
    append_to_argument(call, list, token);
  }
  return_cursor(processor, &input);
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
  return (Argument){list, cursor_of(&call->processor->store, &list)};
}

ALWAYS_INLINE bool is_at_delimiter(const Processor *processor, const Cursor *pattern) {
  return cursor_has_more(pattern) && *token_at(&processor->store, pattern->place) != MATCH_TOKEN;
}

// Copies the delimiter out of the pattern, with the borders of Knuth, Morris and Pratt: how much
// of it is still matched when the token after each prefix does not fit.
static uint32_t take_delimiter(Processor *processor, Cursor *pattern, uint32_t longest) {
  require_memory(processor, ARRAY_RESERVE(&processor->delimiter, longest) &&
                                ARRAY_RESERVE(&processor->borders, longest));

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

NEVER_INLINE Argument read_delimited(const Call *call, Cursor *pattern) {
  Processor *const processor = call->processor;
  const uint32_t length = take_delimiter(processor, pattern, call->pattern->count);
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
  if (!list.count || list.count != first_group_count)
    return (Argument){list, cursor_of(&processor->store, &list)};
  return (Argument){list, {place_after(&processor->store, list.first), list.last}};
}

static uint32_t read_arguments(const Call *call, Argument *arguments) {
  Processor *const processor = call->processor;
  Cursor pattern = cursor_of(&processor->store, call->pattern);
  uint32_t count = 0;
  while (cursor_has_more(&pattern)) {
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

void call_with_arguments(Processor *processor, uint32_t index) {
  // Nothing is defined while arguments are read, so the macro stays where it is.
  const Call call = {processor, &processor->macros.items[index].pattern, processor->last_called,
                     processor->line};
  Argument arguments[MOST_PARAMETERS];
  const uint32_t count = read_arguments(&call, arguments);
  enter_body(processor, index);
  for (uint32_t taken = 0; taken < count; taken++) *processor->arguments_end++ = arguments[taken];
}

void call_macro(Processor *processor, Token name, uint32_t index) {
  call_macro_inline(processor, name, index);
}
