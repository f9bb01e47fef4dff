#include "probe/hooks.h"

#include "probe/stream.h"

#include <string.h>

enum { PIECE_LIMIT = 128, LONGEST_NAME_BYTES = 128, TOKEN_BUDGET = 50000 };

typedef struct {
  TokenPointer label, code;
  uint32_t length; // of the code, in tokens
} Piece;

typedef struct {
  Piece all[PIECE_LIMIT];
  size_t count;
  uint32_t tokens_left;
} Pieces;

// What follows the prefix in the name; NULL if it has no such prefix.
static const char *name_after(ControlSequence name, const char *prefix, size_t *length) {
  const char *const text = luatex_name(name, length);
  if (!text || *length <= strlen(prefix) || memcmp(text, prefix, strlen(prefix)) != 0) return NULL;
  *length -= strlen(prefix);
  return text + strlen(prefix);
}

bool hook_is_documents(ControlSequence name) {
  return name_after(name, "__hook_toplevel ", &(size_t){0});
}

// The macro whose text is \pair LABEL \mark {CODE} for each piece.
static TokenPointer list_of(const char *hook, size_t length) {
  static const char before[] = "g__hook_", after[] = "_code_prop";
  char name[sizeof before + LONGEST_NAME_BYTES + sizeof after];
  if (length > LONGEST_NAME_BYTES) return 0;
  const char *const end = stpcpy(mempcpy(stpcpy(name, before), hook, length), after);
  const ControlSequence list = luatex_lookup(name, (size_t)(end - name));
  return list ? luatex_macro(list) : 0;
}

static void find_pieces(Pieces *pieces, TokenPointer list) {
  Piece piece = {0};
  uint32_t depth = 0;
  for (TokenPointer at = luatex_token(list).next;
       at && pieces->tokens_left && pieces->count < PIECE_LIMIT; pieces->tokens_left--) {
    const Token token = luatex_token(at);
    if (token.kind == TOKEN_END && depth && !--depth) {
      pieces->all[pieces->count++] = piece;
      piece = (Piece){0};
    } else if (depth) {
      piece.length++;
    } else if (token.kind == TOKEN_CHARACTER && !piece.label) {
      piece.label = at;
    }
    if (token.kind == TOKEN_BEGIN && !depth++) piece.code = token.next;
    at = token.next;
  }
}

static bool stands_at(const Piece *piece, TokenPointer at, uint32_t *tokens_left) {
  TokenPointer own = piece->code;
  for (uint32_t read = 0; read < piece->length; read++, --*tokens_left) {
    const Token mine = luatex_token(own), theirs = luatex_token(at);
    if (!*tokens_left || mine.kind != theirs.kind || mine.value != theirs.value) return false;
    own = mine.next;
    at = theirs.next;
  }
  return true;
}

static const Piece *longest_piece_at(Pieces *pieces, TokenPointer at) {
  const Piece *longest = NULL;
  for (const Piece *piece = pieces->all; piece < pieces->all + pieces->count; piece++)
    if (piece->length > (longest ? longest->length : 0) &&
        stands_at(piece, at, &pieces->tokens_left))
      longest = piece;
  return longest;
}

// The piece that has the token which the level read last. Rules may have put them in any order.
static const Piece *running_piece(Pieces *pieces, const Level *macro) {
  for (TokenPointer at = luatex_token(macro->start).next; at && pieces->tokens_left;
       pieces->tokens_left -= pieces->tokens_left > 0) {
    const Piece *const piece = longest_piece_at(pieces, at);
    for (uint32_t left = piece ? piece->length : 1; left; left--)
      if ((at = luatex_token(at).next) == macro->next) return piece;
  }
  return NULL;
}

// Of a label such as "hyperref/links", the first part.
static TextId label_id(const Piece *piece) {
  char text[LONGEST_NAME_BYTES] = "[";
  size_t length = 1;
  for (Token token = luatex_token(piece->label); token.kind == TOKEN_CHARACTER && token.value &&
                                                 token.value != '/' && length + 1 < sizeof text;
       token = luatex_token(token.next))
    text[length++] = (char)token.value;
  text[length++] = ']';
  return stream_bytes(text, length);
}

Place hook_place(const Level *macro) {
  static struct {
    Level level;
    Place place;
  } last;
  size_t length = 0;
  const char *const hook = name_after(macro->name, "__hook ", &length);
  if (!hook) return (Place){0};
  if (macro->name == last.level.name && macro->next == last.level.next) return last.place;
  Pieces pieces;
  pieces.count = 0;
  pieces.tokens_left = TOKEN_BUDGET;
  find_pieces(&pieces, list_of(hook, length));
  const Piece *const piece = running_piece(&pieces, macro);
  last.place = (Place){.file = piece ? label_id(piece) : 0};
  last.level = *macro;
  return last.place;
}
