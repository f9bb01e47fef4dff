// From characters to tokens, by plain TeX's category codes.
#include "base/utf8.h"
#include "engine/japanese/rules.h"
#include "engine/macro/input.h"
#include "engine/macro/printed.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { ASCII_END = 0x80, LAST_CONTROL = 0x9F, CJK_BYTES = 3 };

static bool is_ascii_letter(uint32_t character) {
  return (character | ('a' - 'A')) - 'a' <= 'z' - 'a';
}

bool is_letter(uint32_t character) {
  if (character < ASCII_END) return is_ascii_letter(character);
  const utf8proc_category_t category = utf8proc_category((int32_t)character);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

static Token character_token(Processor *processor, uint32_t character) {
  if (character < ' ' || (character >= ASCII_END - 1 && character <= LAST_CONTROL))
    macro_fail(processor, "invalid character U+%04X", character);
  return TOKEN(is_letter(character) ? CATEGORY_LETTER : CATEGORY_OTHER, character);
}

// After a backslash.
static Token read_name(Processor *processor, Lexer *lexer) {
  const char *const start = lexer->at;
  const char *end = start;
  for (const char *next = start; is_letter(utf8_next(&next));) end = next;
  lexer->state = end > start || *start == ' ' ? SKIPPING_SPACES : IN_LINE;
  if (end == start && *start && *start != '\n') utf8_next(&end);
  lexer->at = end;
  return find_name(processor, start, (size_t)(end - start));
}

// As in upTeX, a line of Japanese runs on into the next without a space.
static bool follows_cjk(const Processor *processor, const Lexer *lexer) {
  if (lexer->printed) return false;
  const char *last = lexer->at - 1;
  if (last - processor->text->bytes < CJK_BYTES) return false;
  while ((*--last & 0xC0) == 0x80) {
  }
  return japanese_is_cjk(utf8_next(&last));
}

// Returns whether the end of the line makes a token.
static bool end_line(LexerState state, bool runs_on, Token *token) {
  *token = state == AT_LINE_START ? PAR_TOKEN : SPACE_TOKEN;
  return state == AT_LINE_START || (state == IN_LINE && !runs_on);
}

static bool start_piece(Lexer *lexer) {
  char *const piece = lexer->next_piece;
  if (piece >= lexer->printed_end) return false;
  char *end = strchr(piece + 1, '\0');
  lexer->next_piece = end + 1;
  lexer->at = piece + 1;
  // A part goes on in the state that the piece before it left.
  const bool is_line = *piece == PRINTED_LINE || *piece == PRINTED_VERBATIM_LINE;
  if (is_line) lexer->state = AT_LINE_START;
  lexer->is_verbatim = *piece == PRINTED_VERBATIM_LINE || *piece == PRINTED_VERBATIM_PART;
  lexer->ends_line = *piece == PRINTED_LINE && lexer->next_piece < lexer->printed_end;
  while (is_line && end[-1] == ' ') *--end = '\0';
  return true;
}

// The file's line count moves on only once the next line is read, so that an error at the end of
// a line names that line.
static void start_line(Processor *processor, Lexer *lexer) {
  if (lexer->printed || !lexer->has_ended_line || !*lexer->at) return;
  lexer->has_ended_line = false;
  processor->line++;
}

static void skip_comment(Lexer *lexer) {
  lexer->at = strchrnul(lexer->at, '\n');
  lexer->has_ended_line = *lexer->at == '\n';
  lexer->at += lexer->has_ended_line;
  lexer->ends_line = false;
  if (lexer->has_ended_line) lexer->state = AT_LINE_START;
}

static Token plain_token(Processor *processor, uint32_t character) {
  switch (character) {
  case '{': return BEGIN_GROUP_TOKEN;
  case '}': return END_GROUP_TOKEN;
  case '#': return TOKEN(CATEGORY_PARAMETER, character);
  case '~': return TIE_TOKEN;
  case '\f': return PAR_TOKEN;
  case '$':
  case '^':
  case '_':
  case '&': return TOKEN(CATEGORY_MATH, character);
  default: return character_token(processor, character);
  }
}

// Takes one character, and returns whether it makes a token.
static bool take_character(Processor *processor, Lexer *lexer, Token *token) {
  const uint32_t character = utf8_next(&lexer->at);
  if (UNLIKELY(lexer->is_verbatim) && character > ' ') {
    lexer->state = IN_LINE;
    *token = token_character(character_token(processor, character));
    return true;
  }
  const LexerState state = lexer->state;
  switch (character) {
  case '\\': *token = read_name(processor, lexer); return true;
  case '%': skip_comment(lexer); return false;
  case '\n':
    lexer->has_ended_line = true;
    lexer->state = AT_LINE_START;
    return end_line(state, follows_cjk(processor, lexer), token);
  case ' ':
  case '\t':
    if (state != IN_LINE) return false;
    lexer->state = SKIPPING_SPACES;
    *token = SPACE_TOKEN;
    return true;
  default:
    lexer->state = IN_LINE;
    *token = plain_token(processor, character);
    return true;
  }
}

NEVER_INLINE bool read_any_token(Processor *processor, Lexer *lexer, Token *token) {
  for (;;) {
    start_line(processor, lexer);
    if (*lexer->at) {
      if (take_character(processor, lexer, token)) return true;
    } else if (lexer->ends_line) {
      lexer->ends_line = false;
      if (end_line(lexer->state, false, token)) return true;
    } else if (!start_piece(lexer)) {
      return false;
    }
  }
}

bool read_token(Processor *processor, Token *token) {
  Lexer *const lexer = processor->lexer;
  const uint8_t byte = (uint8_t)*lexer->at;
  if (!is_ascii_letter(byte) || lexer->has_ended_line || lexer->is_verbatim)
    return read_any_token(processor, lexer, token);
  lexer->at++;
  lexer->state = IN_LINE;
  *token = TOKEN(CATEGORY_LETTER, byte);
  return true;
}

static bool is_utf8(const char *bytes, size_t length) {
  int32_t character = 0;
  for (ptrdiff_t at = 0, step = 0; at < (ptrdiff_t)length; at += step) {
    step = utf8proc_iterate((const uint8_t *)bytes + at, (ptrdiff_t)length - at, &character);
    if (step < 0) return false;
  }
  return true;
}

void open_printed(Processor *processor, const char *printed, size_t length) {
  if (!is_utf8(printed, length)) macro_fail(processor, "\\directlua printed invalid UTF-8");
  if (processor->lexer == processor->lexers + PRINTED_LEVEL_LIMIT)
    fail_runaway(processor, PRINTED_LEVEL_LIMIT, "levels of text printed by Lua");
  charge_work(processor, length);
  push_level(processor, LEVEL_TEXT, (Cursor){0}, 0);
  char *const copy = calloc(length + 2, 1);
  require_memory(processor, copy != NULL);
  *++processor->lexer = (Lexer){.at = "",
                                .state = IN_LINE,
                                .printed = memcpy(copy, printed, length),
                                .next_piece = copy,
                                .printed_end = copy + length};
}

void close_printed(Processor *processor) {
  free(processor->lexer->printed);
  processor->lexer--;
}
