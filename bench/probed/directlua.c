#include "bench/probed/directlua.h"

#include "base/strings.h"
#include "bench/probed/sources.h"
#include "bench/report/memory.h"
#include "lua/check/compiler53.h"
#include "probe/lua53.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { PIECE_LIMIT = 12, NEARBY_LINES = 40, LONGEST_WORD_BYTES = 63 };

#define LATE_COMMANDS " latelua tex_latelua:D lua_shipout:n lua_shipout_e:n "
static const char COMMANDS[] = " directlua luadirect luaexec lua_now:n lua_now:e lua_now:x "
                               "tex_directlua:D ctxlua" LATE_COMMANDS;
static const char SILENT[] = " string noexpand unexpanded detokenize csstring expandafter relax "
                             "luaescapestring luatexluaescapestring ";

typedef struct {
  const char *start, *end;
  uint32_t line;
  bool is_verbatim;
} Piece;

typedef struct {
  char text[LONGEST_WORD_BYTES + 1];
  const char *end;
} Word;

// The control sequence whose backslash is at `at`.
static Word word_at(const char *at) {
  Word word = {.end = at + 1};
  while (isalpha((unsigned char)*word.end) || (*word.end && strchr("@_:", *word.end))) word.end++;
  if (word.end == at + 1 && *word.end && *word.end != '\n') word.end++;
  snprintf(word.text, sizeof word.text, "%.*s", (int)(word.end - at - 1), at + 1);
  return word;
}

static const char *closing_brace(const char *at) {
  for (int depth = 1; *at; at++) {
    if (*at == '\\' && at[1]) {
      at++;
    } else if (*at == '%') {
      at += strcspn(at, "\n") - 1;
    } else if (!(depth += (*at == '{') - (*at == '}'))) {
      return at;
    }
  }
  return NULL;
}

static bool piece_at(const char *at, Piece *piece) {
  const Word word = word_at(at);
  const char *const after = word.end + strspn(word.end, " \t\r\n");
  const bool is_luacode = !strcmp(word.text, "begin") && has_prefix(after, "{luacode");
  piece->is_verbatim = is_luacode || !strcmp(word.text, "startluacode");
  if (piece->is_verbatim) {
    piece->start = word.end + strcspn(word.end, "\n");
    piece->end = strstr(piece->start, is_luacode ? "\\end{luacode" : "\\stopluacode");
    return piece->end;
  }
  const char *const open = is_among(word.text, COMMANDS) ? strchr(after, '{') : NULL;
  if (!open || open - after > LONGEST_WORD_BYTES) return false;
  for (; at < open; at++) piece->line += *at == '\n';
  piece->start = open + 1;
  return (piece->end = closing_brace(piece->start));
}

static uint32_t last_line_of(const Piece *piece) {
  uint32_t line = piece->line;
  for (const char *at = piece->start; at < piece->end; at++) line += *at == '\n';
  return line;
}

// The next control sequence on this line, before any comment; or NULL.
static const char *next_control(const char *at) {
  at += strcspn(at, "\\%\r\n");
  return *at == '\\' ? at : NULL;
}

// Scans a file once, as a macro with Lua code may run on each line of a long document.
static const TracedFile *scanned(Trace *trace, FileId file) {
  TracedFile *const source = &trace->files.items[file];
  const char *at = NULL;
  for (uint32_t line = 1; !source->is_scanned && *(at = source_from_line(trace, file, line));
       line++) {
    while ((at = next_control(at)) && !piece_at(at, &(Piece){0})) at = word_at(at).end;
    if (at) result_require(ARRAY_PUSH(&source->code_lines, line));
  }
  source->is_scanned = true;
  return source;
}

static size_t code_lines_up_to(const TracedFile *source, uint32_t line) {
  size_t low = 0, high = source->code_lines.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (source->code_lines.items[middle] <= line)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static size_t find_pieces(Trace *trace, FileId file, uint32_t line, Piece pieces[PIECE_LIMIT]) {
  const TracedFile *const source = scanned(trace, file);
  size_t count = 0;
  for (size_t index = code_lines_up_to(source, line); index && count < PIECE_LIMIT; index--) {
    const uint32_t first = source->code_lines.items[index - 1];
    for (const char *at = source_from_line(trace, file, first);
         count < PIECE_LIMIT && (at = next_control(at)); at = word_at(at).end) {
      pieces[count].line = first;
      count += piece_at(at, &pieces[count]);
    }
  }
  return count;
}

// Stands in for TeX's expansion. Any run of macros is taken to give one value.
static const char *expand_control(const char *at, Buffer *lua) {
  const Word word = word_at(at);
  if (strstr(word.text, "percent") || !strcmp(word.text, "%"))
    buffer_append_text(lua, "%");
  else if (!strcmp(word.text, "space"))
    buffer_append_text(lua, " ");
  else if (word.text[0] && strchr("#~{}", word.text[0]))
    buffer_append_text(lua, word.text);
  else if (!is_among(word.text, SILENT) && !(lua->length && lua->bytes[lua->length - 1] == '0'))
    buffer_append_text(lua, "0");
  return word.end + (isalpha((unsigned char)word.text[0]) ? strspn(word.end, " ") : 0);
}

static void expand(const Piece *piece, Buffer *lua) {
  if (piece->is_verbatim) buffer_append(lua, piece->start, (size_t)(piece->end - piece->start));
  for (const char *at = piece->start; at < piece->end && !piece->is_verbatim;) {
    if (*at == '\\') {
      at = expand_control(at, lua);
    } else if (*at == '%') {
      at += strcspn(at, "\n");
    } else if (*at == '#' && isdigit((unsigned char)at[strspn(at, "#")])) {
      at += strspn(at, "#"); // a parameter, whose digit will do for a value
    } else {
      buffer_append(lua, *at == '~' && at[1] != '=' ? " " : at, 1); // expl3 has ~ for a space
      at += at[0] == '#' && at[1] == '#' ? 2 : 1;
    }
  }
  result_require(!lua->failed);
}

// They are counted in the order in which they start.
static const Prototype *nth_function(const Prototype *prototype, uint32_t *ordinal) {
  if (!*ordinal) return prototype;
  --*ordinal;
  const Prototype *found = NULL;
  for (int32_t child = 0; !found && child < prototype->child_count; child++)
    found = nth_function(prototype->children[child], ordinal);
  return found;
}

static void compile(const Piece *piece, Compilation *compilation) {
  Buffer lua = {0};
  expand(piece, &lua);
  result_require(compiler53_run(compilation, buffer_text(&lua), lua.length, "="));
  buffer_free(&lua);
}

static bool match(Trace *trace, const Piece *piece, const FunctionRecord *record,
                  TracedFunction *function) {
  Compilation compilation;
  compile(piece, &compilation);
  uint32_t ordinal = record->ordinal;
  const Prototype *const prototype =
      compilation.is_sound
          ? nth_function(((const Closure *)lua53_topointer(compilation.state, -1))->prototype,
                         &ordinal)
          : NULL;
  const bool is_same = prototype && (uint32_t)prototype->instruction_count == record->instructions;
  if (is_same) {
    function->line =
        piece->line + (uint32_t)(prototype->first_line ? prototype->first_line - 1 : 0);
    function->first_line = (uint32_t)trace->lines.count;
    function->line_count = (uint32_t)prototype->line_count;
    for (int32_t index = 0; index < prototype->line_count; index++)
      result_require(
          ARRAY_PUSH(&trace->lines, piece->line + (uint32_t)prototype->lines[index] - 1));
  }
  lua53_close(compilation.state);
  return is_same;
}

bool directlua_find(Trace *trace, FileId file, uint32_t line, const FunctionRecord *record,
                    TracedFunction *function) {
  Piece pieces[PIECE_LIMIT];
  const size_t count = find_pieces(trace, file, line, pieces);
  for (size_t index = 0; index < count; index++) {
    if (last_line_of(&pieces[index]) + NEARBY_LINES < line) break;
    if (!match(trace, &pieces[index], record, function)) continue;
    function->file = file;
    return function->is_in_tex_file = true;
  }
  return false;
}

bool directlua_search(Trace *trace, FileId file, bool is_late, const FunctionRecord *record,
                      TracedFunction *function) {
  const TracedFile *const source = scanned(trace, file);
  for (size_t index = 0; index < source->code_lines.count; index++) {
    const uint32_t line = source->code_lines.items[index];
    for (const char *at = source_from_line(trace, file, line); (at = next_control(at));
         at = word_at(at).end) {
      Piece piece = {.line = line};
      if (is_among(word_at(at).text, LATE_COMMANDS) != is_late || !piece_at(at, &piece) ||
          !match(trace, &piece, record, function))
        continue;
      function->file = file;
      return function->is_in_tex_file = true;
    }
  }
  return false;
}

void directlua_guess(Trace *trace, FileId file, uint32_t line, bool is_in_macro,
                     TracedFunction *function) {
  Piece pieces[PIECE_LIMIT];
  const bool is_near = find_pieces(trace, file, line, pieces) &&
                       last_line_of(pieces) + (is_in_macro ? NEARBY_LINES : 0) >= line;
  if (!is_near && !is_in_macro) return;
  function->file = file;
  function->line = is_near ? pieces[0].line : line;
  function->is_in_tex_file = true;
}

uint32_t directlua_error_line(Trace *trace, FileId file, uint32_t line) {
  Piece pieces[PIECE_LIMIT];
  const size_t count = find_pieces(trace, file, line, pieces);
  uint32_t found = 0;
  for (size_t index = 0;
       !found && index < count && last_line_of(&pieces[index]) + NEARBY_LINES >= line; index++) {
    Compilation compilation;
    compile(&pieces[index], &compilation);
    // The chunk has no name, so the message starts with a colon and the line.
    if (!compilation.is_sound)
      found = pieces[index].line +
              (uint32_t)strtoul(lua53_tolstring(compilation.state, -1, NULL) + 1, NULL, 10) - 1;
    lua53_close(compilation.state);
  }
  return found;
}
