#include "engine/fonts/shaping/glyphs.h"

#include "engine/fonts/details.h"
#include "engine/japanese/rules.h"

#include <utf8proc.h>

typedef enum { FLOW_EITHER, FLOW_LEFT_TO_RIGHT, FLOW_RIGHT_TO_LEFT } Flow;

// A stretch of one script and one direction.
typedef struct {
  hb_script_t script;
  Flow flow;
} Segment;

// A bracket's direction is known only in its line, so it is mirrored there and not by HarfBuzz.
static Segment segment_of(uint32_t character) {
  const utf8proc_property_t *const property = utf8proc_get_property((int32_t)character);
  Segment segment = {hb_unicode_script(hb_unicode_funcs_get_default(), character), FLOW_EITHER};
  if (segment.script == HB_SCRIPT_INHERITED || segment.script == HB_SCRIPT_UNKNOWN)
    segment.script = HB_SCRIPT_COMMON;
  if (character_is_right_to_left(character))
    segment.flow = FLOW_RIGHT_TO_LEFT;
  else if (property->bidi_class == UTF8PROC_BIDI_CLASS_L ||
           property->bidi_class == UTF8PROC_BIDI_CLASS_EN ||
           property->bidi_class == UTF8PROC_BIDI_CLASS_AN || property->bidi_mirrored)
    segment.flow = FLOW_LEFT_TO_RIGHT;
  return segment;
}

// Returns the end of the segment that starts the span.
static uint32_t find_segment(TextSpan span, Segment *segment) {
  *segment = (Segment){HB_SCRIPT_COMMON, FLOW_EITHER};
  for (uint32_t marks = 0; span.first < span.end; span.first++) {
    marks = character_is_mark(span.text[span.first]) ? marks + 1 : 0;
    if (marks > MOST_MARKS) break;
    const Segment next = segment_of(span.text[span.first]);
    if (segment->flow && next.flow && next.flow != segment->flow) break;
    if (segment->script == HB_SCRIPT_COMMON) segment->script = next.script;
    if (next.script != HB_SCRIPT_COMMON && next.script != segment->script) break;
    if (!segment->flow) segment->flow = next.flow;
  }
  if (segment->script == HB_SCRIPT_COMMON) segment->script = HB_SCRIPT_LATIN;
  return span.first;
}

// Leaves the glyphs in logical order. No language is given, so the locale changes nothing.
static bool shape_segment(hb_buffer_t *buffer, const Face *face, TextSpan span, Segment segment) {
  const bool reversed = segment.flow == FLOW_RIGHT_TO_LEFT;
  hb_buffer_clear_contents(buffer);

  hb_buffer_set_flags(buffer, span.first ? HB_BUFFER_FLAG_DEFAULT : HB_BUFFER_FLAG_BOT);
  hb_buffer_add_codepoints(buffer, span.text, (int)span.length, span.first,
                           (int)(span.end - span.first));
  hb_buffer_set_script(buffer, segment.script);
  hb_buffer_set_direction(buffer, reversed ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
  hb_shape(face->font, buffer, NULL, 0);
  if (reversed) hb_buffer_reverse(buffer);
  return hb_buffer_allocation_successful(buffer);
}

// `made` holds the glyph and its text.
static bool append_glyph(const ShapingRun *run, MadeGlyph made, const hb_glyph_position_t *place,
                         bool may_kern, Shape shape, Shapes *shapes) {
  Font *const font = run->font;
  const int32_t width = hb_font_get_glyph_h_advance(font->details->face->font, made.glyph);
  // Rounded apart, as in the pair tables.
  scaled kern = font_scale(font, place->x_advance - width);
  made.advance = font_scale(font, width);
  made.x_offset = font_scale(font, place->x_offset);
  made.y_offset = font_scale(font, place->y_offset);
  if (!may_kern || !place->x_advance) {
    made.advance = place->x_advance ? scaled_clamp((scaled_sum)made.advance + kern) : 0;
    kern = 0;
  }
  const Character *const typed = made.text_length == 1 ? font_character(font, *made.text) : NULL;
  const bool is_as_typed = run->makes_kerns && typed && typed->glyph == made.glyph &&
                           typed->width == made.advance && !made.x_offset && !made.y_offset;
  shape.code = is_as_typed ? *made.text : font_make_character(font, &made, false);
  return ARRAY_PUSH(shapes, shape) &&
         (!kern || ARRAY_PUSH(shapes, (Shape){SHAPED_KERN, kern, .source = shape.source}));
}

// A cluster's text is dealt out, in order, among its first glyph and those that advance: a PDF
// reader takes a glyph with no text for a gap.
static bool append_cluster(hb_buffer_t *buffer, const ShapingRun *run, TextSpan cluster,
                           ShapeRange range, bool may_kern, Shapes *shapes) {
  unsigned count = 0;
  const hb_glyph_info_t *const glyphs = hb_buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t *const places = hb_buffer_get_glyph_positions(buffer, NULL);
  size_t last_taker = range.end - 1;
  while (last_taker > range.first && !places[last_taker].x_advance) last_taker--;
  const bool is_tied =
      hb_glyph_info_get_glyph_flags(&glyphs[range.first]) & HB_GLYPH_FLAG_UNSAFE_TO_BREAK;
  Shape shape = {.source = cluster.first, .is_safe_start = !is_tied};
  for (size_t index = range.first; index < range.end; index++) {
    const uint32_t left = cluster.end - cluster.first;
    const bool takes_one = left && (index == range.first || places[index].x_advance);
    const MadeGlyph made = {.glyph = glyphs[index].codepoint,
                            .text = cluster.text + cluster.first,
                            .text_length = index == last_taker ? left : takes_one};
    if (!append_glyph(run, made, &places[index], may_kern && index + 1 < count, shape, shapes))
      return false;
    cluster.first += made.text_length;
    shape = (Shape){.source = shape.source, .continues_cluster = true};
  }
  return true;
}

static bool append_segment(hb_buffer_t *buffer, const ShapingRun *run, TextSpan span, Flow flow,
                           Shapes *shapes) {
  unsigned count = 0;
  const hb_glyph_info_t *const glyphs = hb_buffer_get_glyph_infos(buffer, &count);
  // HarfBuzz drops invisible characters from a font with no space, but their text must stay.
  if (!count)
    return append_glyph(run, (MadeGlyph){.text = span.text + span.first, span.end - span.first},
                        &(hb_glyph_position_t){0}, false, (Shape){.source = span.first}, shapes);
  const bool may_kern = run->makes_kerns && flow != FLOW_RIGHT_TO_LEFT;
  TextSpan cluster = {.text = span.text, .end = span.first};
  for (ShapeRange range = {0}; range.first < count; range.first = range.end) {
    while (range.end < count && glyphs[range.end].cluster <= glyphs[range.first].cluster)
      range.end++;
    cluster.first = cluster.end;
    cluster.end = range.end < count ? glyphs[range.end].cluster : span.end;
    if (!append_cluster(buffer, run, cluster, range, may_kern, shapes)) return false;
  }
  return true;
}

bool shape_text(hb_buffer_t *buffer, const ShapingRun *run, TextSpan span, Shapes *shapes) {
  while (span.first < span.end) {
    Segment segment;
    TextSpan part = span;
    part.end = span.first = find_segment(span, &segment);
    if (!shape_segment(buffer, run->font->details->face, part, segment) ||
        !append_segment(buffer, run, part, segment.flow, shapes))
      return false;
  }
  return true;
}

bool font_is_shapable(const Font *font) {
  return font->details->face && !font->is_japanese && !font->details->is_defined;
}

bool character_is_mark(uint32_t character) {
  return character_kind(character) & CHARACTER_MARK;
}

// The one glyph that the text becomes, or 0.
static uint32_t single_glyph(const Face *face, const uint32_t *text, uint32_t length) {
  hb_buffer_t *const buffer = hb_buffer_create();
  hb_buffer_add_codepoints(buffer, text, (int)length, 0, -1);
  hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
  hb_buffer_set_script(buffer, segment_of(text[0]).script);
  hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
  hb_shape(face->font, buffer, NULL, 0);
  unsigned count = 0;
  const hb_glyph_info_t *const glyphs = hb_buffer_get_glyph_infos(buffer, &count);
  const uint32_t glyph = count == 1 ? glyphs->codepoint : 0;
  hb_buffer_destroy(buffer);
  return glyph;
}

uint32_t font_attach_mark(Font *font, uint32_t base, uint32_t mark) {
  enum { LONGEST_CLUSTER = 8 };
  uint32_t text[LONGEST_CLUSTER] = {base};
  uint32_t length = 0;
  const uint32_t *const spelling = font_spelling(font, base, &length);
  // The result is spaced as an ideograph, and its base may have been spaced already.
  if (length >= LONGEST_CLUSTER || japanese_rule(base)) return 0;
  if (spelling) memcpy(text, spelling, length * sizeof *text);
  length += !spelling;
  text[length++] = mark;
  const MadeGlyph made = {.glyph = single_glyph(font->details->face, text, length),
                          .advance = font->size,
                          .text = text,
                          .text_length = length};
  return made.glyph || character_kind(mark) & CHARACTER_INVISIBLE
             ? font_make_character(font, &made, false)
             : 0;
}
