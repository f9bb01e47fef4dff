// Draws glyphs as text operators. The reader's pen is followed exactly, so that no rounding adds
// up.
#include "engine/fonts/definition.h"
#include "engine/fonts/details.h"
#include "engine/output/pdf/canvas.h"

#include <stdlib.h>

// The most that one glyph writes: a font, a move, two word spacings, an adjustment and brackets.
enum { GLYPH_BYTES = 7 * LONGEST_NUMBER + 64, GLYPHS_PER_BATCH = 256 };

// Poppler takes CID 32 for a space when it extracts text, so that glyph gets no word spacing.
enum { MISTAKEN_GLYPH = 32 };

typedef struct {
  const Subset *subset; // NULL until it is first drawn
  scaled advance;       // what the reader will move by
  scaled width, x_offset, y_offset;
  uint32_t plain_subset; // the subset's number plus 1, if any open string of that can take it; or 0
  char code[2];
  uint8_t code_bytes;
} EncodedGlyph;

// Each character twice: as typed, and as a ligature.
enum { ENCODED_PAGE = 2 * CHARACTER_PAGE };

typedef struct EncodedFont {
  Font *font;
  millipoints size;
  double sp_per_unit; // a thousandth of `size`: the unit of widths and adjustments
  double units_per_sp;
  scaled tolerance; // a glyph that is this near to its place is left there
  scaled space_advance, least_space;
  EncodedGlyph *pages[CHARACTER_LIMIT / CHARACTER_PAGE];
} EncodedFont;

typedef struct {
  Canvas *canvas;
  char *at;
  EncodedFont *font;
  const Subset *subset;
  bool in_string, has_line;
  millipoints line_x, line_y, word_spacing;
  scaled_sum x, y;          // the reader's pen
  scaled_sum end;           // of the last glyph, by its width in TeX
  scaled_sum space_advance; // with the word spacing
} TextPen;

static void free_encoded_font(EncodedFont *encoded) {
  for (size_t page = 0; encoded && page < COUNT_OF(encoded->pages); page++)
    free(encoded->pages[page]);
  free(encoded);
}

void free_encoded_fonts(Canvas *canvas) {
  for (size_t id = 0; id < FONT_LIMIT; id++) free_encoded_font(canvas->fonts[id]);
}

static scaled reader_advance(const EncodedFont *encoded, uint32_t glyph) {
  const int32_t width = subset_width(encoded->font->details->face, glyph);
  return scaled_clamp(round_to_integer(width * encoded->sp_per_unit));
}

static EncodedFont *encoded_font(Canvas *canvas, Font *font, Error *error) {
  EncodedFont *encoded = canvas->fonts[font->id];
  if (LIKELY(encoded && encoded->font == font)) return encoded;
  if (!font->details->face) {
    error_set(error, "the font %s has no file, so it cannot go into a PDF", font->details->name);
    return NULL;
  }
  free_encoded_font(encoded);
  encoded = canvas->fonts[font->id] = calloc(1, sizeof *encoded);
  if (!encoded) {
    error_out_of_memory(error);
    return NULL;
  }
  encoded->font = font;
  encoded->size = to_millipoints(font->size) > 0 ? to_millipoints(font->size) : 1;
  encoded->sp_per_unit = (double)encoded->size * sp_per_millipoint / 1000;
  encoded->units_per_sp = 1 / encoded->sp_per_unit;
  encoded->tolerance = (scaled)(2 * encoded->sp_per_unit) + 1;
  const uint32_t space = face_glyph(font->details->face, ' ');
  encoded->space_advance = reader_advance(encoded, space);
  // A page holds no spaces, so a gap that a shrunken space would leave is taken for one.
  encoded->least_space =
      space && !font->is_japanese && font->space > 0 ? font->space / 5 * 3 : MAX_DIMENSION;
  return encoded;
}

NEVER_INLINE const EncodedGlyph *encode_glyph(Canvas *canvas, EncodedFont *encoded,
                                              const PlacedGlyph *placed) {
  EncodedGlyph **const page = &encoded->pages[placed->character / CHARACTER_PAGE];
  if (!*page && !(*page = calloc(ENCODED_PAGE, sizeof **page))) return NULL;
  EncodedGlyph *const glyph =
      &(*page)[placed->character % CHARACTER_PAGE * 2 + placed->is_ligature];
  Font *const font = encoded->font;
  const bool is_unicode = !character_is_made(placed->character);
  uint32_t length = 0;
  const uint32_t *text = placed->is_ligature || !is_unicode || font->details->is_defined
                             ? font_spelling(font, placed->character, &length)
                             : NULL;
  if (!text) {
    text = &placed->character;
    length = is_unicode;
  }
  uint16_t code = 0;
  glyph->subset =
      subsets_encode(&canvas->subsets, font->details->face, placed->glyph, text, length, &code);
  glyph->code_bytes = code < FIRST_LONG_CODE ? 1 : 2;
  glyph->code[0] = (char)(code < FIRST_LONG_CODE ? code : code >> 8);
  glyph->code[1] = (char)code;
  glyph->advance = reader_advance(encoded, placed->glyph);
  glyph->width = font_character(font, placed->character)->width;
  font_offset(font, placed->character, &glyph->x_offset, &glyph->y_offset);
  if (!glyph->subset) return NULL;
  if (!glyph->y_offset && placed->glyph != MISTAKEN_GLYPH)
    glyph->plain_subset = glyph->subset->number + 1;
  return glyph;
}

ALWAYS_INLINE const EncodedGlyph *known_glyph(const EncodedFont *encoded,
                                              const PlacedGlyph *placed) {
  const EncodedGlyph *const page = encoded->pages[placed->character / CHARACTER_PAGE];
  return page ? &page[placed->character % CHARACTER_PAGE * 2 + placed->is_ligature] : NULL;
}

static void set_in_string(TextPen *pen, bool in_string) {
  if (pen->in_string != in_string) pen->at = put_text(pen->at, in_string ? "[(" : ")]TJ\n");
  pen->in_string = in_string;
}

static void select_font(TextPen *pen, EncodedFont *font, const Subset *subset) {
  set_in_string(pen, false);
  pen->at = put_text(put_integer(put_text(pen->at, "/F"), subset->number), " ");
  pen->at = put_text(put_length(pen->at, font->size), "Tf ");
  pen->font = font;
  pen->subset = subset;
  pen->space_advance =
      font->space_advance + round_to_integer((double)pen->word_spacing * sp_per_millipoint);
}

static void move_to(TextPen *pen, scaled_sum x, scaled_sum y) {
  const millipoints line_x = canvas_x(pen->canvas, x), line_y = canvas_y(pen->canvas, y);
  set_in_string(pen, false);
  if (!pen->has_line) pen->at = put_text(pen->at, "1 0 0 1 ");
  pen->at = put_length(put_length(pen->at, line_x - pen->line_x), line_y - pen->line_y);
  pen->at = put_text(pen->at, pen->has_line ? "Td " : "Tm ");
  pen->has_line = true;
  pen->line_x = line_x;
  pen->line_y = line_y;
  pen->x = x;
  pen->y = y;
}

static void set_space_advance(TextPen *pen, scaled_sum advance) {
  set_in_string(pen, false);
  pen->word_spacing = to_millipoints(advance - pen->font->space_advance);
  pen->at = put_text(put_length(pen->at, pen->word_spacing), "Tw ");
  pen->space_advance =
      pen->font->space_advance + round_to_integer((double)pen->word_spacing * sp_per_millipoint);
}

ALWAYS_INLINE bool is_within(scaled_sum distance, scaled_sum tolerance) {
  return (uint64_t)(distance + tolerance) <= 2 * (uint64_t)tolerance;
}

// Inside a string: moves the reader's pen back by about `excess`, and returns by how much.
ALWAYS_INLINE scaled_sum adjust(char **at, const EncodedFont *font, scaled_sum excess) {
  const int64_t units = round_to_integer((double)excess * font->units_per_sp);
  *at = put_text(put_integer(put_text(*at, ")"), units), "(");
  return round_to_integer((double)units * font->sp_per_unit);
}

ALWAYS_INLINE char *put_code(char *at, const EncodedGlyph *glyph) {
  const size_t bytes = glyph->code_bytes;
  memcpy(at, glyph->code, sizeof glyph->code);
  return at + bytes;
}

// Draws any glyph.
static bool draw_glyph(TextPen *pen, const Page *page, const PlacedGlyph *placed, Error *error) {
  if (placed->font == NULL_FONT || !page->fonts->fonts[placed->font]->id) return true;
  EncodedFont *const font = encoded_font(pen->canvas, page->fonts->fonts[placed->font], error);
  if (!font) return false;
  const EncodedGlyph *glyph = known_glyph(font, placed);
  if (!glyph || !glyph->subset) {
    if (placed->glyph == UNDRAWABLE_GLYPH)
      return error_set(error,
                       "drawing U+%04X of the font %s is not supported by tsbench: it has "
                       "commands, or the font is slanted, stretched, outlined or vertical",
                       placed->character, font->font->details->name);
    glyph = encode_glyph(pen->canvas, font, placed);
  }
  if (!glyph) return error_out_of_memory(error);
  const bool follows_western = pen->font && !pen->font->font->is_japanese;
  if (font != pen->font || glyph->subset != pen->subset) select_font(pen, font, glyph->subset);

  // Readers take no adjustment of more than a few thousand ems.
  const scaled_sum x = placed->x + glyph->x_offset, y = (scaled_sum)placed->y - glyph->y_offset;
  const scaled_sum gap = placed->x - pen->end;
  if (!pen->has_line || y != pen->y || !is_within(x - pen->x, 4000 * font->tolerance)) {
    move_to(pen, x, y);
  } else if (follows_western && gap >= font->least_space) {
    if (!is_within(gap - pen->space_advance, font->tolerance)) set_space_advance(pen, gap);
    set_in_string(pen, true);
    *pen->at++ = SPACE_CODE;
    pen->x += pen->space_advance;
  }
  if (placed->glyph == MISTAKEN_GLYPH && pen->word_spacing)
    set_space_advance(pen, font->space_advance);
  set_in_string(pen, true);
  if (!is_within(pen->x - x, font->tolerance)) pen->x -= adjust(&pen->at, font, pen->x - x);
  pen->at = put_code(pen->at, glyph);
  pen->x += glyph->advance;
  pen->end = placed->x + glyph->width;
  return true;
}

// Draws glyphs for as long as the open string can take them, and returns the first that it cannot.
FOR_EACH_CPU NEVER_INLINE const PlacedGlyph *
continue_string(TextPen *pen, const PlacedGlyph *placed, const PlacedGlyph *end) {
  if (!pen->in_string) return placed;
  const EncodedFont *const font = pen->font;
  const uint32_t id = font->font->id, subset = pen->subset->number + 1;
  const scaled_sum y = pen->y, space_advance = pen->space_advance;
  const scaled_sum least_space = font->least_space, tolerance = font->tolerance;
  const scaled_sum widest_kern =
      least_space < font->font->size ? least_space - 1 : font->font->size;
  char *at = pen->at;
  scaled_sum x = pen->x, last_end = pen->end;
  for (; placed < end && placed->font == id && placed->y == y; placed++) {
    const EncodedGlyph *const glyph = known_glyph(font, placed);
    if (UNLIKELY(!glyph || glyph->plain_subset != subset)) break;
    // Where a word ends cannot be predicted.
    const scaled_sum gap = placed->x - last_end;
    const bool is_space = gap >= least_space;
    const scaled_sum space = space_advance & -(scaled_sum)is_space;
    const scaled_sum excess = x + space - placed->x - glyph->x_offset;
    *at = SPACE_CODE;
    if (LIKELY(is_within(excess, tolerance))) {
      at += is_space;
    } else {
      if (UNLIKELY(!is_within(gap - space, is_space ? tolerance : widest_kern))) break;
      at += is_space;
      x -= adjust(&at, font, excess);
    }
    last_end = placed->x + glyph->width;
    x += space;
    x += glyph->advance;
    at = put_code(at, glyph);
  }
  pen->at = at;
  pen->x = x;
  pen->end = last_end;
  return placed;
}

bool draw_glyphs(Canvas *canvas, const Page *page, size_t first, size_t end, Error *error) {
  if (first == end) return true;
  Buffer *const content = &canvas->content;
  canvas_set_text_mode(canvas, true);
  // A literal may have changed anything.
  buffer_append_text(content, "0 Tw ");
  TextPen pen = {.canvas = canvas};
  while (first < end) {
    const size_t count = end - first < GLYPHS_PER_BATCH ? end - first : GLYPHS_PER_BATCH;
    pen.at = buffer_room(content, count * GLYPH_BYTES);
    if (!pen.at) return error_out_of_memory(error);
    const PlacedGlyph *placed = page->glyphs.items + first, *const stop = placed + count;
    while ((placed = continue_string(&pen, placed, stop)) < stop)
      if (!draw_glyph(&pen, page, placed++, error)) return false;
    first += count;
    if (first == end) set_in_string(&pen, false);
    content->length = (size_t)(pen.at - content->bytes);
  }
  buffer_append_text(content, "\n");
  return true;
}
