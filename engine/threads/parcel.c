#include "engine/threads/parcel.h"

#include <stdlib.h>

void parcel_clear(Parcel *parcel) {
  parcel->lines = NO_NODE;
  parcel->line_count = 0;
  parcel->paragraphs.count = parcel->items.count = parcel->costs.count = parcel->counters.count = 0;
  parcel->parts_ends.count = parcel->spelt.count = 0;
  page_clear(&parcel->placed);
  buffer_clear(&parcel->spelling);
  parcel->next_of_thread = parcel->next_in_text = NULL;
}

void parcels_free(Parcel *parcel) {
  for (Parcel *next = NULL; parcel; parcel = next) {
    next = parcel->next_of_thread;
    free(parcel->paragraphs.items);
    free(parcel->items.items);
    page_free(&parcel->placed);
    free(parcel->parts_ends.items);
    buffer_free(&parcel->spelling);
    free(parcel->spelt.items);
    free(parcel->costs.items);
    free(parcel->counters.items);
    free(parcel);
  }
}

// As with one thread, what serves only the output does not count.
size_t parcels_bytes(const Parcel *parcel) {
  size_t bytes = 0;
  for (; parcel; parcel = parcel->next_of_thread)
    bytes += sizeof *parcel + ARRAY_BYTES(&parcel->paragraphs) + ARRAY_BYTES(&parcel->items);
  return bytes;
}

void parcel_keep_spelling(void *parcel, const char *text, size_t length, scaled_sum width) {
  Parcel *const keeper = parcel;
  const SpeltLine line = {keeper->spelling.length, length, width};
  buffer_append(&keeper->spelling, text, length);
  keeper->spelling.failed |= !ARRAY_PUSH(&keeper->spelt, line);
}

static bool add_line_parts(const Parcel *parcel, size_t line, Page *page) {
  const size_t *const ends = parcel->parts_ends.items;
  if (!parcel->parts_ends.count) return true;
  for (size_t index = line ? ends[line - 1] : 0; index < ends[line]; index++)
    if (!ARRAY_PUSH(&page->parts, parcel->placed.parts.items[index])) return false;
  return true;
}

bool parcel_place_line(const Parcel *parcel, size_t line, scaled_sum baseline, Page *page) {
  const Page *const from = &parcel->placed;
  PlacedLine placed = from->lines.items[line];
  // The outline of a line's own box comes before its first mark.
  const PlacedLine before = line ? from->lines.items[line - 1] : (PlacedLine){0};
  const size_t first_mark = before.first_mark + before.mark_count;
  const size_t end_mark = placed.first_mark + placed.mark_count;
  if (!ARRAY_RESERVE(&page->glyphs, page->glyphs.count + placed.glyph_count) ||
      !ARRAY_RESERVE(&page->marks, page->marks.count + end_mark - first_mark))
    return false;
  for (size_t index = first_mark; index < end_mark; index++) {
    PlacedMark *const mark = &page->marks.items[page->marks.count++];
    *mark = from->marks.items[index];
    mark->glyphs_before += page->glyphs.count - placed.first_glyph;
    mark->y = scaled_clamp(baseline + mark->y);
  }
  const PlacedGlyph *const glyphs = from->glyphs.items;
  PlacedGlyph *const copies = page->glyphs.items;
  const size_t first_copy = page->glyphs.count;
  for (size_t index = 0; index < placed.glyph_count; index++) {
    const PlacedGlyph *const glyph = &glyphs[placed.first_glyph + index];
    copies[first_copy + index] = *glyph;
    copies[first_copy + index].y = scaled_clamp(baseline + glyph->y);
  }
  page->glyphs.count += placed.glyph_count;
  placed.first_glyph = first_copy;
  placed.first_mark = page->marks.count - placed.mark_count;
  placed.y = scaled_clamp(baseline);
  return ARRAY_PUSH(&page->lines, placed) && add_line_parts(parcel, line, page);
}
