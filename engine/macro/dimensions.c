// Dimensions and glue, rounded as TeX rounds them.
#include "engine/macro/variables.h"

enum { DECIDING_DIGITS = 17 }; // later ones cannot change the nearest scaled point

static const struct {
  const char *name;
  int32_t points, in_units; // so many points in so many of the unit
} units[] = {{"pt", 1, 1},       {"in", 7227, 100},  {"pc", 12, 1},      {"cm", 7227, 254},
             {"mm", 7227, 2540}, {"bp", 7227, 7200}, {"dd", 1238, 1157}, {"cc", 14856, 1157}};

static bool is_point(Token token) {
  return token == '.' || token == ',';
}

// The digits after a point, in 65,536ths.
static int64_t read_fraction(Processor *processor) {
  int64_t digits = 0;
  int64_t scale = 1;
  Token token = next_unexpandable(processor);
  for (int count = 0; token - '0' <= 9; token = next_unexpandable(processor)) {
    if (count == DECIDING_DIGITS) continue;
    count++;
    digits = 10 * digits + (token - '0');
    scale *= 10;
  }
  push_back_unless_space(processor, token);
  // Long division, one bit beyond the last, for rounding.
  int64_t halves = 0;
  for (int64_t weight = POINT; weight; weight /= 2) {
    halves += 2 * digits / scale * weight;
    digits = 2 * digits % scale;
  }
  return (halves + 1) / 2;
}

// The number before the unit, in 65,536ths.
static int64_t read_factor(Processor *processor, Token token) {
  if (token - '0' > 9 && !is_point(token)) return (int64_t)scan_unsigned(processor, token) * POINT;
  const int64_t whole = is_point(token) ? 0 : scan_decimal_digits(processor, &token);
  if (is_point(token)) return whole * POINT + read_fraction(processor);
  push_back_unless_space(processor, token);
  return whole * POINT;
}

static int64_t times_length(int64_t factor, int64_t length) {
  return factor / POINT * length + factor % POINT * length / POINT;
}

static int64_t read_unit(Processor *processor, int64_t factor) {
  const Font *const font = processor->engine->fonts->fonts[processor->engine->font];
  if (scan_keyword(processor, "em")) return times_length(factor, font->quad);
  if (scan_keyword(processor, "ex")) return times_length(factor, font->x_height);
  (void)scan_keyword(processor, "true"); // nothing is magnified
  for (size_t index = 0; index < COUNT_OF(units); index++)
    if (scan_keyword(processor, units[index].name))
      return factor * units[index].points / units[index].in_units;
  if (scan_keyword(processor, "sp")) return factor / POINT;
  macro_fail(processor, "a dimension needs a unit such as pt, not %s",
             describe(processor, next_token(processor)));
}

// With `order`, the unit may be fi, fil, fill or filll.
static int64_t read_length(Processor *processor, int64_t factor, uint8_t *order) {
  int64_t length = factor;
  if (order && scan_keyword(processor, "fi")) {
    for (*order = ORDER_FI; scan_keyword(processor, "l"); ++*order)
      if (*order == ORDER_FILLL) macro_fail(processor, "there is no unit beyond filll");
  } else {
    const Token token = next_after_spaces(processor);
    if (is_variable(command_of(processor, token)))
      return times_length(factor, variable_value(processor, scan_variable(processor, token)));
    push_back(processor, token);
    length = read_unit(processor, factor);
  }
  push_back_unless_space(processor, next_unexpandable(processor));
  return length;
}

static scaled read_dimension(Processor *processor, uint8_t *order) {
  bool is_negative = false;
  const int64_t factor = read_factor(processor, scan_signs(processor, &is_negative));
  const int64_t length = read_length(processor, factor, order);
  if (scaled_clamp(length) != length) macro_fail(processor, "a dimension is 16384pt or more");
  return (scaled)(is_negative ? -length : length);
}

scaled scan_dimension(Processor *processor) {
  return read_dimension(processor, NULL);
}

GlueSpec scan_glue(Processor *processor) {
  GlueSpec glue = {.width = scan_dimension(processor)};
  if (scan_keyword(processor, "plus"))
    glue.stretch = read_dimension(processor, &glue.stretch_order);
  if (scan_keyword(processor, "minus")) glue.shrink = read_dimension(processor, &glue.shrink_order);
  return glue;
}
