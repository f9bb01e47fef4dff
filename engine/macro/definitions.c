// Reading texts in braces: a macro's definition, or what \message and \directlua take.
#include "engine/macro/input.h"

enum { SHOWN_LIMIT_BYTES = 16 << 20 };

typedef struct {
  Token name;
  uint32_t line, parameter_count;
  bool ends_with_brace; // its pattern ends in #{
} Definition;

static noreturn void fail_unclosed(Processor *processor, const Definition *definition) {
  macro_fail_at(processor, definition->line,
                "unbalanced group: the definition of %s is never closed",
                describe(processor, definition->name));
}

// Up to and with the { that opens the body.
static TokenList read_pattern(Processor *processor, Definition *definition) {
  TokenList pattern = {0};
  for (Token token = next_token(processor); token != BEGIN_GROUP_TOKEN;
       token = next_token(processor)) {
    if (token == END_OF_FILE_TOKEN || token == END_GROUP_TOKEN)
      macro_fail_at(processor, definition->line, "the definition of %s has no {",
                    describe(processor, definition->name));
    if (command_of(processor, token) == CATEGORY_PARAMETER) {
      const Token number = next_token(processor);
      definition->ends_with_brace = number == BEGIN_GROUP_TOKEN;
      if (definition->ends_with_brace) {
        append_token(processor, &pattern, number);
        break;
      }
      if (definition->parameter_count == MOST_PARAMETERS ||
          number != '1' + definition->parameter_count++)
        macro_fail(processor, "the parameters of %s must be numbered in order, from #1 to #9",
                   describe(processor, definition->name));
      token = MATCH_TOKEN;
    }
    append_token(processor, &pattern, token);
  }
  return pattern;
}

// After a # in the body.
static Token read_parameter(Processor *processor, const Definition *definition, bool expands) {
  const Token token = expands ? next_unexpandable(processor) : next_token(processor);
  if (command_of(processor, token) == CATEGORY_PARAMETER) return token;
  if (token - '1' >= definition->parameter_count)
    macro_fail(processor, "illegal parameter number in the definition of %s",
               describe(processor, definition->name));
  return TOKEN(CATEGORY_ARGUMENT, token - '1');
}

ALWAYS_INLINE TokenList read_body(Processor *processor, const Definition *definition,
                                  bool expands) {
  TokenList body = {0};
  Cursor input = processor->top->cursor;
  for (uint32_t depth = 1;;) {
    Token token =
        expands ? next_unexpandable_from(processor, &input) : next_token_from(processor, &input);
    depth += token == BEGIN_GROUP_TOKEN;
    if (token == END_GROUP_TOKEN && --depth == 0) break;
    if (UNLIKELY(token == END_OF_FILE_TOKEN)) fail_unclosed(processor, definition);
    if (command_of(processor, token) == CATEGORY_PARAMETER) {
      return_cursor(processor, &input);
      token = read_parameter(processor, definition, expands);
      input = processor->top->cursor;
    }
    append_token(processor, &body, token);
  }
  return_cursor(processor, &input);
  if (definition->ends_with_brace) append_token(processor, &body, BEGIN_GROUP_TOKEN);
  return body;
}

static uint32_t take_macro(Processor *processor) {
  if (!processor->unused_macro) {
    require_memory(processor, ARRAY_PUSH(&processor->macros, (Macro){0}));
    return (uint32_t)processor->macros.count - 1;
  }
  const uint32_t index = processor->unused_macro - 1;
  processor->unused_macro = processor->macros.items[index].references;
  return index;
}

void free_macro(Processor *processor, uint32_t index) {
  Macro *const macro = &processor->macros.items[index];
  token_list_free(&processor->store, &macro->pattern);
  token_list_free(&processor->store, &macro->body);
  macro->references = processor->unused_macro;
  processor->unused_macro = index + 1;
}

void define_macro(Processor *processor, bool expands, bool global) {
  Definition definition = {.name = scan_name(processor)};
  definition.line = processor->line;
  const TokenList pattern = read_pattern(processor, &definition);
  const TokenList body =
      expands ? read_body(processor, &definition, true) : read_body(processor, &definition, false);
  const uint32_t index = take_macro(processor);
  processor->macros.items[index] =
      (Macro){pattern, body, 1, cursor_of(&processor->store, &body).end};
  set_meaning(processor, definition.name,
              (Meaning){.command = COMMAND_MACRO, .value = (int32_t)index}, global);
}

void show_expanded_text(Processor *processor, const char *command, bool drops_par) {
  scan_left_brace(processor, command);
  const uint32_t line = processor->line;
  Buffer *const shown = &processor->spelling;
  const size_t start = shown->length;
  for (uint32_t depth = 1;;) {
    const Token token = next_unexpandable(processor);
    depth += token == BEGIN_GROUP_TOKEN;
    if (token == END_GROUP_TOKEN && --depth == 0) break;
    if (token == END_OF_FILE_TOKEN)
      macro_fail_at(processor, line, "unbalanced group: the text of \\%s is never closed", command);
    if (!drops_par || token != PAR_TOKEN) show_token(processor, token, shown);
    if (shown->length > SHOWN_LIMIT_BYTES)
      fail_runaway(processor, SHOWN_LIMIT_BYTES, "bytes of text");
  }
  buffer_append(shown, "", 0);
  require_memory(processor, !shown->failed);
  charge_work(processor, shown->length - start);
}
