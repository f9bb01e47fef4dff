#include "engine/output/bidi.h"

#include "engine/fonts/details.h"

#include <fribidi.h>
#include <stdlib.h>

// A glyph with the kern after it, or a space between two.
typedef struct {
  scaled_sum x, width, new_x;
  size_t glyph; // for a space, the one after it
  bool is_space;
} Item;

// The lines of one paragraph that stand on the page. The arrays run in step.
typedef struct {
  Page *page;
  Item *items;
  FriBidiChar *characters;
  FriBidiCharType *types;
  FriBidiBracketType *brackets;
  FriBidiLevel *levels;
  FriBidiStrIndex *order;
  FriBidiStrIndex count;
  FriBidiParType direction;
  PlacedGlyph *glyphs; // room for one line's
  size_t *places;      // likewise
} Ordering;

// A glyph with no text belongs to the one before it, as an accent does.
static uint32_t first_character(const Font *font, const PlacedGlyph *glyph) {
  enum { GRAPHEME_JOINER = 0x34F };
  if (!character_is_made(glyph->character)) return glyph->character;
  uint32_t length = 0;
  const uint32_t *const text = font_spelling(font, glyph->character, &length);
  return length ? text[0] : GRAPHEME_JOINER;
}

static void add_item(Ordering *ordering, uint32_t character, Item item) {
  ordering->order[ordering->count] = ordering->count;
  ordering->characters[ordering->count] = character;
  ordering->items[ordering->count++] = item;
}

// Each line ends with a space of no width.
static void add_line(Ordering *ordering, const PlacedLine *line) {
  const Page *const page = ordering->page;
  const size_t end = line->first_glyph + line->glyph_count;
  for (size_t index = line->first_glyph; index < end; index++) {
    const PlacedGlyph *const glyph = &page->glyphs.items[index];
    Font *const font = page->fonts->fonts[glyph->font];
    const scaled width = font_character(font, glyph->character)->width;
    const scaled_sum gap = index + 1 < end ? glyph[1].x - glyph->x - width : 0;
    const bool has_space = index + 1 == end || gap > font->size / 8;
    add_item(ordering, first_character(font, glyph),
             (Item){glyph->x, width + (has_space ? 0 : gap), .glyph = index});
    if (has_space)
      add_item(ordering, ' ', (Item){glyph->x + width, gap, .glyph = index + 1, .is_space = true});
  }
}

// The glyph keeps its text, as the mirror image is only how it is drawn.
static void mirror(const Page *page, PlacedGlyph *glyph, uint32_t character) {
  Font *const font = page->fonts->fonts[glyph->font];
  FriBidiChar image = 0;
  uint32_t length = 0;
  font_spelling(font, glyph->character, &length);
  if (length > 1 || font->details->is_defined || !fribidi_get_mirror_char(character, &image) ||
      !(font_character(font, image)->flags & CHARACTER_EXISTS))
    return;
  MadeGlyph made = {.glyph = font_character(font, image)->glyph,
                    .advance = font_character(font, glyph->character)->width,
                    .text = &character,
                    .text_length = 1};
  font_offset(font, image, &made.x_offset, &made.y_offset);
  glyph->character = font_make_character(font, &made, false);
  glyph->glyph = (uint16_t)made.glyph;
}

// A mark moves with the item before it, or with the whole line if it comes first.
static void move_marks(const Ordering *ordering, const PlacedLine *line, FriBidiStrIndex first,
                       FriBidiStrIndex end) {
  FriBidiStrIndex index = first;
  for (size_t number = 0; number < line->mark_count; number++) {
    PlacedMark *const mark = &ordering->page->marks.items[line->first_mark + number];
    while (index + 1 < end && ordering->items[index + 1].x <= mark->x) index++;
    const Item *const item = &ordering->items[index];
    if (mark->x < item->x || index + 1 == end) {
      if (line->right_to_left) mark->x = 2 * line->x + line->width - mark->x - mark->width;
    } else if (FRIBIDI_LEVEL_IS_RTL(ordering->levels[index])) {
      mark->x = item->new_x + item->width - (mark->x - item->x) - mark->width;
    } else {
      mark->x += item->new_x - item->x;
    }
  }
}

// Stores the glyphs from left to right, but none passes a colour change or a literal.
static void sort_glyphs(const Ordering *ordering, const PlacedLine *line, FriBidiStrIndex first,
                        FriBidiStrIndex end) {
  Page *const page = ordering->page;
  PlacedGlyph *const glyphs = page->glyphs.items + line->first_glyph;
  // For each glyph, where its stretch between two such marks starts; for each start, the next
  // place.
  size_t *const starts = ordering->places, *const next = starts + line->glyph_count;
  const PlacedMark *mark = line->mark_count ? page->marks.items + line->first_mark : NULL;
  for (size_t index = 0, start = 0, left = line->mark_count; index < line->glyph_count; index++) {
    for (; left && mark->glyphs_before <= line->first_glyph + index; mark++, left--)
      if (mark->kind < MARK_BOX) start = index;
    starts[index] = start;
    next[index] = index;
  }
  for (FriBidiStrIndex index = first; index < end; index++) {
    const Item *const item = &ordering->items[ordering->order[index]];
    const size_t glyph = item->glyph - line->first_glyph;
    if (!item->is_space) ordering->glyphs[next[starts[glyph]]++] = glyphs[glyph];
  }
  memcpy(glyphs, ordering->glyphs, line->glyph_count * sizeof *glyphs);
}

static bool order_line(Ordering *ordering, const PlacedLine *line, FriBidiStrIndex first,
                       FriBidiStrIndex end) {
  if (!fribidi_reorder_line(0, ordering->types, end - first, first, ordering->direction,
                            ordering->levels, NULL, ordering->order))
    return false;
  scaled_sum x = line->right_to_left ? 2 * line->x + line->width - ordering->items[end - 1].x
                                     : ordering->items[first].x;
  for (FriBidiStrIndex place = first; place < end; place++) {
    const FriBidiStrIndex index = ordering->order[place];
    Item *const item = &ordering->items[index];
    item->new_x = x;
    x += item->width;
    if (item->is_space) continue;
    PlacedGlyph *const glyph = &ordering->page->glyphs.items[item->glyph];
    glyph->x = item->new_x;
    if (FRIBIDI_LEVEL_IS_RTL(ordering->levels[index]))
      mirror(ordering->page, glyph, ordering->characters[index]);
  }
  move_marks(ordering, line, first, end);
  sort_glyphs(ordering, line, first, end);
  return true;
}

static bool order_paragraph(Ordering *ordering, PlacedLine *lines, size_t line_count) {
  Page *const page = ordering->page;
  ordering->count = 0;
  for (size_t line = 0; line < line_count; line++) add_line(ordering, &lines[line]);
  if (lines->right_to_left || (!lines->starts_paragraph && page->ends_right_to_left))
    ordering->direction = FRIBIDI_PAR_RTL;
  else
    ordering->direction = lines->starts_paragraph ? FRIBIDI_PAR_ON : FRIBIDI_PAR_LTR;
  fribidi_get_bidi_types(ordering->characters, ordering->count, ordering->types);
  fribidi_get_bracket_types(ordering->characters, ordering->count, ordering->types,
                            ordering->brackets);
  const FriBidiLevel level_count = fribidi_get_par_embedding_levels_ex(
      ordering->types, ordering->brackets, ordering->count, &ordering->direction, ordering->levels);
  page->ends_right_to_left = FRIBIDI_IS_RTL(ordering->direction);
  if (level_count <= 1) return level_count;
  FriBidiStrIndex first = 0;
  for (PlacedLine *line = lines; line < lines + line_count; line++) {
    line->right_to_left = page->ends_right_to_left;
    if (!line->glyph_count) continue;
    FriBidiStrIndex end = first + 1;
    while (ordering->items[end - 1].glyph < line->first_glyph + line->glyph_count) end++;
    if (!order_line(ordering, line, first, end)) return false;
    first = end;
  }
  return true;
}

static bool order_paragraphs(Ordering *ordering) {
  PlacedLine *const lines = ordering->page->lines.items;
  const size_t count = ordering->page->lines.count;
  for (size_t first = 0, end = 0; first < count; first = end) {
    // A line inside a box of another line is no neighbour of it.
    for (end = first + 1;
         end < count && !lines[end].starts_paragraph &&
         lines[end].first_glyph == lines[end - 1].first_glyph + lines[end - 1].glyph_count;)
      end++;
    if (!order_paragraph(ordering, lines + first, end - first)) return false;
  }
  return true;
}

bool page_order_lines(Page *page) {
  const size_t most = 2 * page->glyphs.count + 1;
  Ordering ordering = {.page = page,
                       .items = malloc(most * sizeof(Item)),
                       .characters = malloc(most * sizeof(FriBidiChar)),
                       .types = malloc(most * sizeof(FriBidiCharType)),
                       .brackets = malloc(most * sizeof(FriBidiBracketType)),
                       .levels = malloc(most * sizeof(FriBidiLevel)),
                       .order = malloc(most * sizeof(FriBidiStrIndex)),
                       .glyphs = malloc(most * sizeof(PlacedGlyph)),
                       .places = malloc(most * sizeof(size_t))};
  void *const arrays[] = {ordering.items,  ordering.characters, ordering.types,  ordering.brackets,
                          ordering.levels, ordering.order,      ordering.glyphs, ordering.places};
  bool done = true;
  for (size_t index = 0; index < COUNT_OF(arrays); index++) done = done && arrays[index];
  done = done && order_paragraphs(&ordering);
  for (size_t index = 0; index < COUNT_OF(arrays); index++) free(arrays[index]);
  return done;
}
