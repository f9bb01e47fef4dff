#include "probe/callee.h"

#include <string.h>

enum { DEPTH_LIMIT = 32, RUN_LIMIT = 3, LONGEST_LINE_BYTES = 2000, LONGEST_NAME_BYTES = 128 };

typedef struct {
  ControlSequence names[RUN_LIMIT]; // from a token list: the last, and those just before it
  const char *text;                 // or from a line, just after the backslash
  bool has_group;                   // has followed it
  bool is_in_brackets;
} Candidate;

// The last control sequence at each depth of braces.
typedef struct {
  Candidate candidates[DEPTH_LIMIT];
  size_t depth;
} Scan;

static Candidate *current(Scan *scan) {
  return &scan->candidates[scan->depth < DEPTH_LIMIT ? scan->depth : DEPTH_LIMIT - 1];
}

static void scan_start(Scan *scan) {
  scan->depth = 0;
  *current(scan) = (Candidate){0};
}

static void scan_control(Scan *scan, ControlSequence name, const char *text) {
  Candidate *const last = current(scan);
  if (last->is_in_brackets) return;
  *last = last->has_group ? (Candidate){{name}, .text = text}
                          : (Candidate){{name, last->names[0], last->names[1]}, .text = text};
}

static void scan_begin(Scan *scan) {
  current(scan)->has_group = true;
  scan->depth++;
  *current(scan) = (Candidate){0};
}

static void scan_end(Scan *scan) {
  if (scan->depth)
    scan->depth--;
  else
    *current(scan) = (Candidate){0};
}

static void scan_character(Scan *scan, int32_t character) {
  Candidate *const candidate = current(scan);
  if (character == '[' || character == ']')
    candidate->is_in_brackets = character == '[' && (candidate->names[0] || candidate->text);
  else if (!candidate->is_in_brackets && character > ' ' && character != '*')
    *candidate = (Candidate){0};
}

// `macro` has the arguments, if they are still there. False if the budget runs out.
static bool scan_tokens(Scan *scan, TokenPointer at, TokenPointer end, const Level *macro,
                        uint32_t *tokens_left) {
  while (at && at != end) {
    if (!*tokens_left) return false;
    --*tokens_left;
    const Token token = luatex_token(at);
    at = token.next;
    switch (token.kind) {
    case TOKEN_CONTROL: scan_control(scan, token.value, NULL); break;
    case TOKEN_BEGIN: scan_begin(scan); break;
    case TOKEN_END: scan_end(scan); break;
    case TOKEN_CHARACTER: scan_character(scan, token.value); break;
    case TOKEN_ARGUMENT:
      if (!macro || at != end) break;
      return scan_tokens(scan, luatex_argument(macro, token.value), 0, NULL, tokens_left);
    default: *current(scan) = (Candidate){0};
    }
  }
  return true;
}

static size_t parameter_count(ControlSequence name) {
  Token token = luatex_token(name ? luatex_macro(name) : 0);
  size_t count = 0;
  for (size_t read = 0; token.next && read < 2 * (size_t)RUN_LIMIT; read++) {
    token = luatex_token(token.next);
    if (token.kind == TOKEN_BODY) break;
    count += token.kind == TOKEN_PARAMETER;
  }
  return count;
}

// Of \tl_set:Nn \l_my_tl, the second is only an argument.
static ControlSequence callee_in_tokens(TokenPointer start, TokenPointer end, const Level *macro,
                                        uint32_t *tokens_left) {
  Scan scan;
  scan_start(&scan);
  if (!scan_tokens(&scan, start, end, macro, tokens_left)) return 0;
  const ControlSequence *const names = current(&scan)->names;
  size_t back = RUN_LIMIT - 1;
  while (back && parameter_count(names[back]) < back) back--;
  return names[back];
}

static size_t name_length(const char *text, const char *end, const char *more_letters) {
  const char *at = text;
  while (at < end && *at && ((unsigned)((*at | ' ') - 'a') < 26 || strchr(more_letters, *at))) at++;
  return (size_t)(at - text);
}

// LaTeX's \begin{name} calls \name, and \end{name} calls \endname.
static ControlSequence environment_command(const char *text, size_t length, const char *end) {
  const bool is_end = length == strlen("end") && !memcmp(text, "end", length);
  if (!is_end && (length != strlen("begin") || memcmp(text, "begin", length) != 0)) return 0;
  const char *const open = text + length;
  const char *const close =
      open < end && *open == '{' ? memchr(open, '}', (size_t)(end - open)) : 0;
  char name[LONGEST_NAME_BYTES] = "end";
  const size_t prefix = is_end ? length : 0, own = close ? (size_t)(close - open - 1) : 0;
  if (!own || prefix + own > sizeof name) return 0;
  memcpy(name + prefix, open + 1, own);
  return luatex_lookup(name, prefix + own);
}

// Category codes may have changed since, so this tries the longest name that could have been read.
static ControlSequence command_at(const char *text, const char *end) {
  const size_t length = name_length(text, end, "");
  ControlSequence name = environment_command(text, length, end);
  if (!name) name = luatex_lookup(text, name_length(text, end, "@_:"));
  return name ? name : luatex_lookup(text, length);
}

static ControlSequence callee_in_line(const Level *level) {
  const int32_t length = level->next - level->start;
  if (length <= 0) return 0;
  const char *const end = luatex_line_text(level) + length;
  Scan scan;
  scan_start(&scan);
  for (const char *at = end - (length < LONGEST_LINE_BYTES ? length : LONGEST_LINE_BYTES);
       at < end && *at != '%'; at++) {
    if (*at == '\\') {
      scan_control(&scan, 0, at + 1);
      const size_t letters = name_length(at + 1, end, "@_:");
      at += letters ? letters : 1;
    } else if (*at == '{') {
      scan_begin(&scan);
    } else if (*at == '}') {
      scan_end(&scan);
    } else {
      scan_character(&scan, (unsigned char)*at);
    }
  }
  return current(&scan)->text ? command_at(current(&scan)->text, end) : 0;
}

static ControlSequence if_macro(ControlSequence name) {
  return name && luatex_macro(name) ? name : 0;
}

ControlSequence callee_of(const Level *level, uint32_t *tokens_left) {
  if (level->kind == LEVEL_OTHER) return 0;
  if (level->kind == LEVEL_FILE) return if_macro(callee_in_line(level));
  const bool is_macro = level->kind == LEVEL_MACRO;
  const TokenPointer start =
      is_macro || level->is_inserted ? luatex_token(level->start).next : level->start;
  return if_macro(callee_in_tokens(start, level->next, is_macro ? level : NULL, tokens_left));
}

ControlSequence last_callee_of(ControlSequence macro, uint32_t *tokens_left) {
  return if_macro(callee_in_tokens(luatex_token(luatex_macro(macro)).next, 0, NULL, tokens_left));
}
