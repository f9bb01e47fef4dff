// Numbers in content streams, written without printf: it is slow, and follows the locale.
#pragma once

#include "base/compiler.h"
#include "base/scaled.h"

#include <math.h>
#include <string.h>

// A length in thousandths of PDF's point, of which 72 make an inch where TeX has 72.27.
typedef int64_t millipoints;

static const double sp_per_millipoint = POINT * 72.27 / 72000;

enum { LONGEST_NUMBER = 24 };

ALWAYS_INLINE int64_t round_to_integer(double number) {
  return (int64_t)(number + copysign(0.5, number));
}

ALWAYS_INLINE millipoints to_millipoints(scaled_sum length) {
  return round_to_integer((double)length * (1 / sp_per_millipoint));
}

// Each returns the end of what it wrote.
ALWAYS_INLINE char *put_text(char *at, const char *text) {
  return mempcpy(at, text, strlen(text));
}

ALWAYS_INLINE char *put_integer(char *at, int64_t number) {
  *at = '-';
  at += number < 0;
  uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
  char *end = at + 1;
  for (uint64_t higher = rest / 10; higher; higher /= 10) end++;
  for (char *digit = end; digit > at; rest /= 10) *--digit = (char)('0' + rest % 10);
  return end;
}

// In points, with a blank after it.
static inline char *put_length(char *at, millipoints length) {
  if (length < 0) {
    *at++ = '-';
    length = -length;
  }
  at = put_integer(at, length / 1000);
  if (length % 1000) *at++ = '.';
  for (int64_t rest = length % 1000; rest; rest = rest % 100 * 10) *at++ = (char)('0' + rest / 100);
  *at = ' ';
  return at + 1;
}
