#include "bench/peers/t1.h"

#include "base/array.h"

#include <uchar.h>

enum { FIRST_UPPER_CODE = 0x80 };

static const char32_t upper_half[] = U"ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§"
                                     U"ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"
                                     U"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖŒØÙÚÛÜÝÞẞ"
                                     U"àáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþß";

// The last three are stand-ins of much the same width: the low quote's own code ends a line.
static const struct {
  char32_t character;
  uint8_t code;
} lower_half[] = {{U'‹', 14},  {U'›', 15},   {U'“', 16},  {U'”', 17},  {U'„', 18},
                  {U'«', 19},  {U'»', 20},   {U'–', 21},  {U'—', 22},  {U'ı', 25},
                  {U'‘', '`'}, {U'’', '\''}, {U'‚', ','}, {U'…', '_'}, {0xA0, ' '}};

uint32_t t1_code(uint32_t character) {
  if (character < FIRST_UPPER_CODE) return character;
  for (uint32_t index = 0; index < COUNT_OF(lower_half); index++)
    if (lower_half[index].character == character) return lower_half[index].code;
  for (uint32_t index = 0; upper_half[index]; index++)
    if (upper_half[index] == character) return FIRST_UPPER_CODE + index;
  return 0;
}
