// Draws all but glyphs: rules, a plugin's whatsits, and the outlines of nodes.
#include "engine/output/pdf/canvas.h"

#include <stdlib.h>

// LuaTeX's numbers.
enum { LITERAL_ORIGIN, LITERAL_PAGE, LITERAL_DIRECT, LITERAL_RAW, LITERAL_TEXT };
enum { COLOUR_SET, COLOUR_PUSH, COLOUR_POP, COLOUR_CURRENT };

static void write_operator(Canvas *canvas, const millipoints *operands, size_t count,
                           const char *name) {
  Buffer *const content = &canvas->content;
  char *at = buffer_room(content, count * LONGEST_NUMBER + strlen(name) + 1);
  if (!at) return;
  for (size_t index = 0; index < count; index++) at = put_length(at, operands[index]);
  content->length = (size_t)(put_text(put_text(at, name), "\n") - content->bytes);
}

static void write_line(Canvas *canvas, const char *text, size_t length) {
  buffer_append(&canvas->content, text, length);
  buffer_append_text(&canvas->content, "\n");
}

static void rectangle(Canvas *canvas, const PlacedMark *mark, const char *operators) {
  const millipoints sides[] = {
      canvas_x(canvas, mark->x), canvas_y(canvas, (scaled_sum)mark->y + mark->depth),
      to_millipoints(mark->width), to_millipoints((scaled_sum)mark->height + mark->depth)};
  write_operator(canvas, sides, COUNT_OF(sides), operators);
}

static void translate(Canvas *canvas, const PlacedMark *mark, int sign) {
  const millipoints matrix[] = {
      1000, 0, 0, 1000, sign * canvas_x(canvas, mark->x), sign * canvas_y(canvas, mark->y)};
  write_operator(canvas, matrix, COUNT_OF(matrix), "cm");
}

// Writes the mark's text and then `suffix`, with the origin at the mark.
static void write_at_mark(Canvas *canvas, const PlacedMark *mark, const char *suffix) {
  canvas_set_text_mode(canvas, false);
  translate(canvas, mark, 1);
  buffer_append(&canvas->content, mark->text, mark->text_length);
  write_line(canvas, suffix, strlen(suffix));
  translate(canvas, mark, -1);
}

static void draw_literal(Canvas *canvas, const PlacedMark *mark) {
  if (mark->mode == LITERAL_ORIGIN) {
    write_at_mark(canvas, mark, "");
    return;
  }
  if (mark->mode == LITERAL_PAGE || mark->mode == LITERAL_TEXT)
    canvas_set_text_mode(canvas, mark->mode == LITERAL_TEXT);
  write_line(canvas, mark->text, mark->text_length);
}

static Buffer *colour_stack(Canvas *canvas, int32_t number) {
  static const char black[] = "0 g 0 G";
  for (size_t index = 0; index < canvas->colour_stacks.count; index++)
    if (canvas->colour_stacks.items[index].number == number)
      return &canvas->colour_stacks.items[index].entries;
  if (!ARRAY_PUSH(&canvas->colour_stacks, (ColourStack){.number = number})) return NULL;
  Buffer *const entries = &canvas->colour_stacks.items[canvas->colour_stacks.count - 1].entries;
  buffer_append(entries, black, sizeof black);
  return entries->failed ? NULL : entries;
}

static size_t top_entry(const Buffer *entries) {
  const char *const before = memrchr(entries->bytes, '\0', entries->length - 1);
  return before ? (size_t)(before + 1 - entries->bytes) : 0;
}

static void write_colour(Canvas *canvas, const Buffer *entries) {
  const char *const colour = entries->bytes + top_entry(entries);
  write_line(canvas, colour, strlen(colour));
}

static void change_colour(Canvas *canvas, const PlacedMark *mark) {
  Buffer *const entries = colour_stack(canvas, mark->stack);
  if (entries && !entries->failed) {
    // The last entry is never popped.
    const size_t top = top_entry(entries);
    if (mark->mode == COLOUR_SET || (mark->mode == COLOUR_POP && top)) entries->length = top;
    if (mark->mode == COLOUR_SET || mark->mode == COLOUR_PUSH) {
      buffer_append(entries, mark->text,
                    mark->text_length ? strnlen(mark->text, mark->text_length) : 0);
      buffer_append(entries, "", 1);
    }
  }
  if (entries && !entries->failed)
    write_colour(canvas, entries);
  else
    canvas->content.failed = true;
}

void resume_colours(Canvas *canvas) {
  for (size_t index = 0; index < canvas->colour_stacks.count; index++) {
    const ColourStack *const stack = &canvas->colour_stacks.items[index];
    if (!stack->number || top_entry(&stack->entries)) write_colour(canvas, &stack->entries);
  }
}

void free_colour_stacks(Canvas *canvas) {
  for (size_t index = 0; index < canvas->colour_stacks.count; index++)
    buffer_free(&canvas->colour_stacks.items[index].entries);
  free(canvas->colour_stacks.items);
}

void draw_mark(Canvas *canvas, const PlacedMark *mark) {
  switch (mark->kind) {
  case MARK_RULE:
    canvas_set_text_mode(canvas, false);
    rectangle(canvas, mark, "re f");
    break;
  case MARK_LITERAL: draw_literal(canvas, mark); break;
  case MARK_COLOUR: change_colour(canvas, mark); break;
  case MARK_MATRIX: write_at_mark(canvas, mark, " 0 0 cm"); break;
  case MARK_SAVE:
  case MARK_RESTORE:
    canvas_set_text_mode(canvas, false);
    write_operator(canvas, NULL, 0, mark->kind == MARK_SAVE ? "q" : "Q");
    break;
  default: break;
  }
}

// Those with no height of their own are bars of a fixed height and depth.
static const struct {
  MarkKind kind;
  const char *style, *operators;
  scaled height, depth;
} outline_styles[] = {
    {MARK_BOX, ".1 w .5 G", "re S", 0, 0},
    {MARK_GLUE, ".1 w .1 .4 .9 RG .1 .4 .9 rg", "re B", POINT / 2, 0},
    {MARK_KERN, ".1 w .9 .1 .1 RG .9 .1 .1 rg", "re B", -POINT / 2, 2 * POINT},
    {MARK_DISCRETIONARY, ".3 w 0 .6 .2 RG", "re S", 8 * POINT, 2 * POINT},
};

void draw_outlines(Canvas *canvas, const Page *page) {
  for (size_t style = 0; style < COUNT_OF(outline_styles); style++) {
    bool has_style = false;
    for (size_t index = 0; index < page->marks.count; index++) {
      PlacedMark mark = page->marks.items[index];
      if (mark.kind != outline_styles[style].kind) continue;
      if (!has_style) write_operator(canvas, NULL, 0, outline_styles[style].style);
      has_style = true;
      mark.height += outline_styles[style].height;
      mark.depth += outline_styles[style].depth;
      rectangle(canvas, &mark, outline_styles[style].operators);
    }
  }
}
