// What unicode.utf8 needs to know of characters.
#include "lua/api/api.h"

#include <utf8proc.h>

static int32_t character_argument(Api api) {
  return (int32_t)api_below(api.lua, 1, 0x110000, "a character");
}

static int api_internal_lower_case(Api api) {
  return api_return_integer(api, utf8proc_tolower(character_argument(api)));
}

static int api_internal_upper_case(Api api) {
  const int32_t character = character_argument(api);
  // Unicode gives the sharp s no simple upper case, though utf8proc does.
  return api_return_integer(api, character == 0xDF ? character : utf8proc_toupper(character));
}

// Such as "Lu".
static int api_internal_category(Api api) {
  lua_pushstring(api.lua, utf8proc_category_string(character_argument(api)));
  return 1;
}

#define FUNCTIONS(BOTH, DIRECT, IN)                                                                \
  IN(internal, lower_case) IN(internal, upper_case) IN(internal, category)
DEFINE_LIBRARY(unicode, FUNCTIONS)
