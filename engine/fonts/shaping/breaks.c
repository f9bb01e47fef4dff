#include "engine/fonts/shaping/breaks.h"

#include <stdlib.h>
#include <string.h>

// A break changes only what is near it, and shaping no more keeps a long word linear. In shapes:
enum { LEAST_REACH = 3, USUAL_REACH = 32 };
// HarfBuzz looks at this many characters to either side.
enum { CONTEXT = 5 };

static bool starts_cluster(const Shape *shape) {
  return shape->code != SHAPED_KERN && !shape->continues_cluster;
}

static bool same_shape(const Shape *left, const Shape *right) {
  return left->code == right->code && left->kern == right->kern;
}

// The first shape from `position` of the text or later.
static size_t shape_at(const Shapes *shapes, uint32_t position) {
  size_t low = 0;
  for (size_t high = shapes->count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (shapes->items[middle].source < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool bounds_window(const Shape *shape, size_t reach) {
  return reach >= LEAST_REACH &&
         (reach < USUAL_REACH ? shape->is_safe_start : starts_cluster(shape));
}

static bool append_text(BreakShaper *shaper, const uint32_t *text, size_t first, size_t end) {
  for (; first < end; first++)
    if (!ARRAY_PUSH(&shaper->text, text[first])) return false;
  return true;
}

// Shapes the end of the line, and leaves out what it shares with the unbroken text.
static bool shape_pre(BreakShaper *shaper, const ShapingRun *run, const RunBreak *at,
                      size_t pre_text, ShapedBreak *made) {
  const Shape *const whole = shaper->unbroken.items;
  const size_t limit = shape_at(&shaper->unbroken, at->start);
  size_t first = limit;
  while (first && (first == limit || !bounds_window(&whole[first], limit - first))) first--;
  const uint32_t start = whole[first].source, origin = start > CONTEXT ? start - CONTEXT : 0;
  shaper->text.count = 0;
  if (!append_text(shaper, run->text.items, origin, at->start) ||
      !append_text(shaper, run->break_texts.items, pre_text, pre_text + at->pre_length))
    return false;
  const uint32_t length = (uint32_t)shaper->text.count;
  const size_t begin = shaper->broken.count;
  if (!shape_text(shaper->buffer, run,
                  (TextSpan){shaper->text.items, start - origin, length, length}, &shaper->broken))
    return false;

  Shape *const broken = shaper->broken.items;
  const size_t end = shaper->broken.count;
  size_t shared = 0;
  while (first + shared < limit && begin + shared < end &&
         same_shape(&whole[first + shared], &broken[begin + shared]))
    shared++;
  while (shared && ((begin + shared < end && broken[begin + shared].continues_cluster) ||
                    (first + shared < limit && whole[first + shared].continues_cluster)))
    shared--;
  for (size_t index = begin; index < end; index++) {
    const uint32_t source = broken[index].source + origin;
    broken[index].source = source < at->start ? source : at->start - (at->start > 0);
  }
  made->pre = (ShapeRange){begin + shared, end};
  made->replace.first = first + shared;
  return true;
}

// Likewise the start of the next line.
static bool shape_post(BreakShaper *shaper, const ShapingRun *run, const RunBreak *at,
                       size_t post_text, ShapedBreak *made) {
  const Shape *const whole = shaper->unbroken.items;
  const size_t count = shaper->unbroken.count, limit = shape_at(&shaper->unbroken, at->end);
  const uint32_t text_length = (uint32_t)run->text.count;
  made->replace.end = limit;
  if (!at->post_length && limit < count && whole[limit].is_safe_start &&
      whole[limit].source == at->end)
    return true;
  size_t last = limit;
  while (last < count && !bounds_window(&whole[last], last - limit)) last++;
  const uint32_t stop = last < count ? whole[last].source : text_length;
  shaper->text.count = 0;
  if (!append_text(shaper, run->break_texts.items, post_text, post_text + at->post_length) ||
      !append_text(shaper, run->text.items, at->end,
                   stop + CONTEXT < text_length ? stop + CONTEXT : text_length))
    return false;
  const TextSpan span = {shaper->text.items, 0, at->post_length + stop - at->end,
                         (uint32_t)shaper->text.count};
  const size_t begin = shaper->broken.count;
  if (!shape_text(shaper->buffer, run, span, &shaper->broken)) return false;

  Shape *const broken = shaper->broken.items;
  const size_t end = shaper->broken.count;
  size_t shared = 0;
  while (last - shared > limit && end - shared > begin &&
         same_shape(&whole[last - shared - 1], &broken[end - shared - 1]))
    shared++;
  while (shared && !starts_cluster(&whole[last - shared])) shared--;
  for (size_t index = begin; index < end; index++) {
    const uint32_t source = broken[index].source;
    const uint32_t in_text = at->end + (source > at->post_length ? source - at->post_length : 0);
    broken[index].source = in_text < text_length ? in_text : text_length - 1;
  }
  made->post = (ShapeRange){begin, end - shared};
  made->replace.end = last - shared;
  return true;
}

// Typed breaks are chosen as if there were no others: fused passes add those from patterns later.
static void choose_breaks(BreakShaper *shaper, const ShapingRun *run) {
  ShapedBreak *const breaks = shaper->breaks.items;
  const size_t count = run->breaks.count;
  for (size_t index = 0, taken = 0; index < count; index++) {
    breaks[index].is_kept =
        !run->breaks.items[index].from_patterns && breaks[index].replace.first >= taken;
    if (breaks[index].is_kept) taken = breaks[index].replace.end;
  }
  for (size_t index = 0, taken = 0, next_typed = 0; index < count; index++) {
    while (next_typed < count && (next_typed <= index || !breaks[next_typed].is_kept)) next_typed++;
    if (run->breaks.items[index].from_patterns)
      breaks[index].is_kept =
          breaks[index].replace.first >= taken &&
          (next_typed == count || breaks[index].replace.end <= breaks[next_typed].replace.first);
    if (breaks[index].is_kept) taken = breaks[index].replace.end;
  }
}

static void put_shapes(BreakShaper *shaper, const Shapes *shapes, ShapeRange range) {
  for (; range.first < range.end; range.first++) {
    const Shape *const shape = &shapes->items[range.first];
    shaper->items.items[shaper->items.count++] = (ShapedItem){
        shape->code, shape->code == SHAPED_KERN ? shape->kern : (int32_t)shape->source};
  }
}

static void put_marker(BreakShaper *shaper, uint32_t code, size_t index) {
  shaper->items.items[shaper->items.count++] = (ShapedItem){code, (int32_t)index};
}

static bool list_items(BreakShaper *shaper) {
  enum { MARKERS = SHAPED_END - SHAPED_KERN };
  shaper->items.count = 0;
  if (!ARRAY_RESERVE(&shaper->items, shaper->unbroken.count + shaper->broken.count +
                                         MARKERS * shaper->breaks.count))
    return false;
  size_t done = 0;
  for (size_t index = 0; index < shaper->breaks.count; index++) {
    const ShapedBreak *const made = &shaper->breaks.items[index];
    if (!made->is_kept) continue;
    put_shapes(shaper, &shaper->unbroken, (ShapeRange){done, made->replace.first});
    put_marker(shaper, SHAPED_PRE, index);
    put_shapes(shaper, &shaper->broken, made->pre);
    put_marker(shaper, SHAPED_POST, index);
    put_shapes(shaper, &shaper->broken, made->post);
    put_marker(shaper, SHAPED_REPLACE, index);
    put_shapes(shaper, &shaper->unbroken, made->replace);
    put_marker(shaper, SHAPED_END, index);
    done = made->replace.end;
  }
  put_shapes(shaper, &shaper->unbroken, (ShapeRange){done, shaper->unbroken.count});
  return true;
}

bool shape_with_breaks(BreakShaper *shaper, const ShapingRun *run) {
  const uint32_t length = (uint32_t)run->text.count;
  shaper->unbroken.count = shaper->broken.count = shaper->breaks.count = 0;
  if (!shape_text(shaper->buffer, run, (TextSpan){run->text.items, 0, length, length},
                  &shaper->unbroken))
    return false;
  for (size_t index = 0, text = 0; index < run->breaks.count; index++) {
    const RunBreak *const at = &run->breaks.items[index];
    ShapedBreak made = {0};
    if (!shape_pre(shaper, run, at, text, &made) ||
        !shape_post(shaper, run, at, text + at->pre_length, &made) ||
        !ARRAY_PUSH(&shaper->breaks, made))
      return false;
    text += at->pre_length + at->post_length;
  }
  choose_breaks(shaper, run);
  return list_items(shaper);
}

void break_shaper_free(BreakShaper *shaper) {
  hb_buffer_destroy(shaper->buffer);
  free(shaper->unbroken.items);
  free(shaper->broken.items);
  free(shaper->text.items);
  free(shaper->breaks.items);
  free(shaper->items.items);
}
