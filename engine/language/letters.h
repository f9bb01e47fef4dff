// Which characters are letters, before a document changes any.
#pragma once

#include <stdint.h>

// Plain LuaTeX's \lccode, but 0 for the characters that the Japanese rules set.
uint32_t letter_lower_case(uint32_t character);
