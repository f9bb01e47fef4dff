#include "base/utf8.h"
#include "engine/macro/processor.h"

static uint32_t add_name(Processor *processor, const char *spelling, size_t length,
                         Command command) {
  Names *const names = &processor->names;
  if (names->entries.count == NAME_LIMIT) fail_runaway(processor, NAME_LIMIT, "control sequences");
  if (names->spellings.length + length > NAMES_LIMIT_BYTES)
    fail_runaway(processor, NAMES_LIMIT_BYTES, "bytes of names");
  const Name name = {(uint32_t)names->spellings.length, (uint32_t)length};
  buffer_append(&names->spellings, spelling, length);
  require_memory(processor,
                 !names->spellings.failed && ARRAY_PUSH(&names->entries, name) &&
                     ARRAY_PUSH(&names->meanings, (Meaning){.command = (uint8_t)command}));
  return (uint32_t)names->entries.count - 1;
}

Token find_name(Processor *processor, const char *spelling, size_t length) {
  Names *const names = &processor->names;
  uint64_t key = hash_bytes(0, spelling, length);
  for (uint32_t index = 0; (index = map_get(&names->indices, key)); key++) {
    const Name name = names->entries.items[index];
    if (LIKELY(name.length == length &&
               memcmp(names->spellings.bytes + name.offset, spelling, length) == 0))
      return FIRST_NAME + index;
  }
  const uint32_t index = add_name(processor, spelling, length, COMMAND_UNDEFINED);
  require_memory(processor, map_set(&names->indices, key, index));
  return FIRST_NAME + index;
}

#define AS_PRIMITIVE(enumerator, name) {name, enumerator},

void define_primitives(Processor *processor) {
  static const struct {
    const char *name;
    uint8_t command;
  } primitives[] = {PRIMITIVES(AS_PRIMITIVE) EXPANDABLE_PRIMITIVES(AS_PRIMITIVE)};
  add_name(processor, "~", 1, COMMAND_TIE);
  add_name(processor, "relax", strlen("relax"), COMMAND_RELAX);
  for (size_t index = 0; index < COUNT_OF(primitives); index++) {
    const Token name = find_name(processor, primitives[index].name, strlen(primitives[index].name));
    processor->names.meanings.items[name - FIRST_NAME].command = primitives[index].command;
  }
}

bool name_is_character(const Processor *processor, Token name, uint32_t *character) {
  const Name entry = processor->names.entries.items[name - FIRST_NAME];
  const char *const spelling = processor->names.spellings.bytes + entry.offset;
  const char *after = spelling;
  if (entry.length) *character = utf8_next(&after);
  return entry.length && after == spelling + entry.length;
}

static void show_name(const Processor *processor, Token token, Buffer *shown) {
  const Name name = processor->names.entries.items[token - FIRST_NAME];
  if (token != TIE_TOKEN) buffer_append_text(shown, name.length ? "\\" : "\\csname\\endcsname");
  buffer_append(shown, processor->names.spellings.bytes + name.offset, name.length);
  uint32_t character = 0;
  if (!name_is_character(processor, token, &character) || is_letter(character))
    buffer_append_text(shown, " ");
}

void show_token(const Processor *processor, Token token, Buffer *shown) {
  if (token_is_name(token))
    show_name(processor, token, shown);
  else if (token_category(token) == CATEGORY_PARAMETER)
    buffer_append_text(shown, "##");
  else
    put_character(shown, token_character(token));
}
