#include "probe/callee.h"

#include "base/array.h"
#include "probe/guard.h"

#include <errno.h>
#include <string.h>

enum {
  DEPTH_LIMIT = 32,
  RUN_LIMIT = 3,
  LONGEST_LINE_BYTES = 2000,
  LONGEST_NAME_BYTES = 128,
  PEEK_TOKENS = 16,
};

typedef struct {
  ControlSequence names[RUN_LIMIT]; // from a token list: the last, and those just before it
  const char *text, *end;           // or from a file, just after the backslash
  int32_t delimiter; // the last character since, if any is outside braces and brackets
  bool has_group;    // has followed it
  bool is_in_brackets;
} Candidate;

// The last control sequence at each depth of braces.
typedef struct {
  Candidate candidates[DEPTH_LIMIT];
  size_t depth;
  Candidate before_last; // as it was before the last token
} Scan;

static Candidate *current(Scan *scan) {
  return &scan->candidates[scan->depth < DEPTH_LIMIT ? scan->depth : DEPTH_LIMIT - 1];
}

static void scan_start(Scan *scan) {
  scan->depth = 0;
  scan->before_last = *current(scan) = (Candidate){0};
}

static void scan_control(Scan *scan, Candidate control) {
  Candidate *const last = current(scan);
  if (last->is_in_brackets) return;
  if (!last->has_group && !last->delimiter)
    memcpy(control.names + 1, last->names, (RUN_LIMIT - 1) * sizeof *last->names);
  *last = control;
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
    *current(scan) = (Candidate){.has_group = true};
}

static void scan_character(Scan *scan, int32_t character) {
  Candidate *const candidate = current(scan);
  if (character == '[' || character == ']')
    candidate->is_in_brackets =
        character == '[' && !candidate->delimiter && (candidate->names[0] || candidate->text);
  else if (!candidate->is_in_brackets && character > ' ' && character != '*')
    candidate->delimiter = character;
}

// `macro` has the arguments, if they are still there. False if the budget runs out.
static bool scan_tokens(Scan *scan, TokenPointer at, TokenPointer end, const Level *macro,
                        uint32_t *tokens_left) {
  while (at && at != end) {
    if (!*tokens_left) return false;
    --*tokens_left;
    const Token token = luatex_token(at);
    at = token.next;
    if (at == end) scan->before_last = *current(scan);
    switch (token.kind) {
    case TOKEN_CONTROL: scan_control(scan, (Candidate){.names = {token.value}}); break;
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

// As in \def\point(#1,#2){...}.
static bool has_delimiter(ControlSequence name, int32_t character) {
  Token token = luatex_token(luatex_macro(name)), before = {.kind = TOKEN_BODY};
  for (size_t read = 0; token.next && read < PEEK_TOKENS; read++, before = token) {
    token = luatex_token(token.next);
    if (token.kind == TOKEN_BODY)
      return before.kind == TOKEN_CHARACTER && before.value == character;
  }
  return false;
}

static bool starts_by_peeking(ControlSequence macro) {
  static const char *const signs[] = {"testopt",   "ifnext", "ifstar",
                                      "futurelet", "peek_",  "cmd_start"};
  Token token = luatex_token(luatex_macro(macro));
  for (size_t read = 0; token.next && read < PEEK_TOKENS; read++) {
    token = luatex_token(token.next);
    size_t length = 0;
    const char *const name = token.kind == TOKEN_CONTROL ? luatex_name(token.value, &length) : NULL;
    for (size_t index = 0; name && index < COUNT_OF(signs); index++)
      if (memmem(name, length, signs[index], strlen(signs[index]))) return true;
  }
  return false;
}

// A robust command only calls its namesake.
static bool peeks(ControlSequence macro) {
  if (!macro || starts_by_peeking(macro)) return macro;
  const ControlSequence inner = last_callee_of(macro, &(uint32_t){PEEK_TOKENS});
  return inner && starts_by_peeking(inner);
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

// Of \tl_set:Nn \l_my_tl, the second is only an argument.
static ControlSequence macro_of(const Candidate *candidate) {
  size_t back = candidate->delimiter ? 0 : RUN_LIMIT - 1;
  while (back && parameter_count(candidate->names[back]) < back) back--;
  const ControlSequence name =
      candidate->text ? command_at(candidate->text, candidate->end) : candidate->names[back];
  return name && luatex_macro(name) &&
                 (!candidate->delimiter || has_delimiter(name, candidate->delimiter))
             ? name
             : 0;
}

static ControlSequence scanned_callee(Scan *scan, bool has_peeked) {
  const ControlSequence peeker = has_peeked ? macro_of(&scan->before_last) : 0;
  return peeks(peeker) ? peeker : macro_of(current(scan));
}

static void scan_text(Scan *scan, const char *at, const char *end) {
  scan->before_last = *current(scan); // an empty line is a token too
  for (; at < end; at++) {
    const bool starts_token = (unsigned char)*at > ' ' && (*at & 0xC0) != 0x80;
    if (starts_token) scan->before_last = *current(scan);
    if (*at == '%') {
      if (!(at = memchr(at, '\n', (size_t)(end - at)))) return;
    } else if (*at == '\\') {
      scan_control(scan, (Candidate){.text = at + 1, .end = end});
      const size_t letters = name_length(at + 1, end, "@_:");
      at += letters ? letters : 1;
    } else if (*at == '{') {
      scan_begin(scan);
    } else if (*at == '}') {
      scan_end(scan);
    } else {
      scan_character(scan, (unsigned char)*at);
    }
  }
}

typedef struct {
  const Level *level;
  size_t length;
  char text[2 * LONGEST_LINE_BYTES];
} EarlierLines;

static void read_earlier_lines(void *context) {
  EarlierLines *const lines = context;
  const int engines_errno = errno;
  const size_t length = luatex_read_back(lines->level, lines->text, sizeof lines->text);
  errno = engines_errno;
  const char *const end = length ? memrchr(lines->text, '\n', length - 1) : NULL;
  lines->length = end ? (size_t)(end - lines->text) : 0;
}

// Reading the file is dear, so the last answer is kept.
static ControlSequence callee_across_lines(const Level *level, bool has_peeked) {
  static struct {
    const char *path;
    uint32_t line;
    int32_t next;
    bool has_peeked;
    ControlSequence callee;
  } last;
  const char *const path = luatex_file_path(level->file), *const text = luatex_line_text(level);
  const uint32_t line = luatex_file_line(level->file);
  if (path == last.path && line == last.line && level->next == last.next &&
      has_peeked == last.has_peeked)
    return last.callee;
  EarlierLines earlier;
  earlier.level = level;
  if (!guarded(read_earlier_lines, &earlier)) return 0;
  Scan scan;
  scan_start(&scan);
  scan_text(&scan, earlier.text, earlier.text + earlier.length);
  scan_text(&scan, text, text + (level->next - level->start));
  last = (__typeof__(last)){path, line, level->next, has_peeked, scanned_callee(&scan, has_peeked)};
  return last.callee;
}

static ControlSequence callee_in_file(const Level *level, bool has_peeked) {
  const int32_t length = level->next - level->start;
  if (length <= 0) return 0;
  const char *const end = luatex_line_text(level) + length;
  Scan scan;
  scan_start(&scan);
  scan_text(&scan, end - (length < LONGEST_LINE_BYTES ? length : LONGEST_LINE_BYTES), end);
  const Candidate *const last = has_peeked ? &scan.before_last : current(&scan);
  const bool has_only_arguments =
      !last->text && (last->has_group || (has_peeked && !last->delimiter));
  return has_only_arguments && length < LONGEST_LINE_BYTES ? callee_across_lines(level, has_peeked)
                                                           : scanned_callee(&scan, has_peeked);
}

static ControlSequence callee_in_tokens(TokenPointer start, TokenPointer end, const Level *macro,
                                        bool has_peeked, uint32_t *tokens_left) {
  Scan scan;
  scan_start(&scan);
  return scan_tokens(&scan, start, end, macro, tokens_left) ? scanned_callee(&scan, has_peeked) : 0;
}

ControlSequence callee_of(const Level *level, bool has_peeked, uint32_t *tokens_left) {
  if (level->kind == LEVEL_OTHER) return 0;
  if (level->kind == LEVEL_FILE) return callee_in_file(level, has_peeked);
  const bool is_macro = level->kind == LEVEL_MACRO;
  const TokenPointer start =
      is_macro || level->is_inserted ? luatex_token(level->start).next : level->start;
  return callee_in_tokens(start, level->next, is_macro ? level : NULL, has_peeked, tokens_left);
}

ControlSequence last_callee_of(ControlSequence macro, uint32_t *tokens_left) {
  return callee_in_tokens(luatex_token(luatex_macro(macro)).next, 0, NULL, false, tokens_left);
}
