// The engine's side of the `lang` library. Each function takes a language's number first.
#include "lua/api/api.h"
#include "lua/api/matcher.h"

static Languages *languages_of(Api api) {
  return script_of(api.lua)->engine->languages;
}

static uint32_t language_argument(Api api) {
  return api_below(api.lua, 1, LANGUAGE_LIMIT, "a language");
}

static uint32_t character_argument(Api api, int index) {
  return api_below(api.lua, index, UNICODE_LIMIT, "a character");
}

static int finish(Api api, bool done, const Error *error) {
  if (!done) api_fail(api.lua, "%s", error->message);
  return 0;
}

static int push_scratch(lua_State *lua) {
  const Buffer *const text = &script_of(lua)->scratch;
  if (text->failed) api_fail(lua, "out of memory");
  lua_pushlstring(lua, buffer_text(text), text->length);
  return 1;
}

static int api_internal_create_language(Api api) {
  const uint32_t language =
      lua_isnoneornil(api.lua, 1) ? languages_next_id(languages_of(api)) : language_argument(api);
  Error error;
  finish(api, language_create(languages_of(api), language, &error), &error);
  return api_return_integer(api, language);
}

// (language, LanguageValue, value to set or nothing)
static int api_internal_language_value(Api api) {
  const uint32_t language = language_argument(api);
  const LanguageValue which = api_below(api.lua, 2, LANGUAGE_VALUE_COUNT, "a language's value");
  if (lua_isnoneornil(api.lua, 3))
    return api_return_integer(api, language_value(languages_of(api), language, which));
  const int32_t value = api_integer(api.lua, 3);
  if (which != LANGUAGE_HYPHENATION_MIN && value > 0) character_argument(api, 3);
  Error error;
  return finish(api, language_set_value(languages_of(api), language, which, value, &error), &error);
}

// (language, character, code to set or nothing)
static int api_internal_hjcode(Api api) {
  const uint32_t language = language_argument(api);
  const uint32_t character = character_argument(api, 2);
  if (lua_isnoneornil(api.lua, 3))
    return api_return_integer(api, language_hjcode(languages_of(api), language, character));
  const uint32_t code = character_argument(api, 3);
  // LuaTeX takes such a code for the number of letters that the character counts as.
  if (code && code <= ' ') api_fail(api.lua, "an hjcode from 1 to 32 is not supported by tsbench");
  Error error;
  return finish(api, language_set_hjcode(languages_of(api), language, character, code, &error),
                &error);
}

// (character, code to set or nothing)
static int api_internal_lccode(Api api) {
  const uint32_t character = character_argument(api, 1);
  if (lua_isnoneornil(api.lua, 2))
    return api_return_integer(api, languages_lccode(languages_of(api), character));
  const uint32_t code = character_argument(api, 2);
  Error error;
  return finish(api, languages_set_lccode(languages_of(api), character, code, &error), &error);
}

// (language, exception): its word. Of {pre}{post}{replace}, only the last part is left.
static int api_internal_clean_word(Api api) {
  const uint32_t language = language_argument(api);
  const char *at = luaL_checkstring(api.lua, 2);
  const char *const end = at + strcspn(at, " \t\n\v\f\r");
  Buffer *const word = &script_of(api.lua)->scratch;
  buffer_clear(word);
  for (uint32_t open_part = 0; at < end;) {
    const uint32_t character = (uint32_t)read_character(&at, end);
    if (character == '{' || character == '}') {
      open_part = character == '{' ? open_part + 1 : open_part % 3;
    } else if (character != '-' && open_part % 3 == 0) {
      const uint32_t letter = language_hjcode(languages_of(api), language, character);
      buffer_append_character(word, character == '=' ? '-' : letter ? letter : character);
    }
  }
  return push_scratch(api.lua);
}

typedef struct {
  bool (*add)(Languages *languages, uint32_t language, const char *source, size_t length,
              Error *error);
  void (*clear)(Languages *languages, uint32_t language);
  void (*list)(const Languages *languages, uint32_t language, Buffer *list);
} WordSet;

// (language, text to add, or false to clear, or nothing to list)
static int change_words(Api api, WordSet set) {
  lua_State *const lua = api.lua;
  const uint32_t language = language_argument(api);
  if (lua_isboolean(lua, 2)) {
    set.clear(languages_of(api), language);
    return 0;
  }
  size_t length = 0;
  const char *const source = luaL_optlstring(lua, 2, NULL, &length);
  Error error;
  if (source)
    return finish(api, set.add(languages_of(api), language, source, length, &error), &error);
  Buffer *const list = &script_of(lua)->scratch;
  buffer_clear(list);
  set.list(languages_of(api), language, list);
  return push_scratch(lua);
}

static int api_internal_patterns(Api api) {
  return change_words(
      api, (WordSet){language_add_patterns, language_clear_patterns, language_list_patterns});
}

static int api_internal_exceptions(Api api) {
  return change_words(
      api, (WordSet){language_add_exceptions, language_clear_exceptions, language_list_exceptions});
}

// clang-format off
#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(internal, create_language) IN(internal, language_value) IN(internal, hjcode)                  \
  IN(internal, lccode) IN(internal, patterns) IN(internal, exceptions) IN(internal, clean_word)
// clang-format on
DEFINE_LIBRARY(lang, FUNCTIONS)
