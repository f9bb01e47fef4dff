#include "engine/fonts/face_pairs.h"

#include "base/array.h"
#include "engine/fonts/kern_table.h"

#include <hb-ot.h>
#include <stdlib.h>

// HarfBuzz shapes characters, so each glyph goes in as a private-use character.
enum { FIRST_GLYPH_CHARACTER = 0xF0000 };

// Kept, since finding a plan costs half as much as shaping a pair.
typedef struct {
  hb_script_t script;
  hb_shape_plan_t *plan;
} Plan;

struct PairSource {
  hb_font_t *font;
  hb_buffer_t *buffer;
  hb_set_t *ligating;
  Plan kern_plan, ligature_plan;
  const Face *face;
  KernTable *kerns; // for `kern_plan`, or NULL
};

#define FEATURE_OFF(a, b, c, d)                                                                    \
  { HB_TAG(a, b, c, d), 0, 0, HB_FEATURE_GLOBAL_END }

// All that HarfBuzz turns on by itself. A ligature is asked for without the last, a kern without
// the first.
static const hb_feature_t features_off[] = {
    FEATURE_OFF('k', 'e', 'r', 'n'), FEATURE_OFF('c', 'c', 'm', 'p'),
    FEATURE_OFF('l', 'o', 'c', 'l'), FEATURE_OFF('c', 'a', 'l', 't'),
    FEATURE_OFF('c', 'l', 'i', 'g'), FEATURE_OFF('r', 'l', 'i', 'g'),
    FEATURE_OFF('r', 'c', 'l', 't'), FEATURE_OFF('m', 'a', 'r', 'k'),
    FEATURE_OFF('m', 'k', 'm', 'k'), FEATURE_OFF('c', 'u', 'r', 's'),
    FEATURE_OFF('d', 'i', 's', 't'), FEATURE_OFF('f', 'r', 'a', 'c'),
    FEATURE_OFF('n', 'u', 'm', 'r'), FEATURE_OFF('d', 'n', 'o', 'm'),
    FEATURE_OFF('l', 'i', 'g', 'a'),
};

static hb_bool_t glyph_of(hb_font_t *font, void *data, hb_codepoint_t character,
                          hb_codepoint_t *glyph, void *user_data) {
  (void)font, (void)data, (void)user_data;
  *glyph = character - FIRST_GLYPH_CHARACTER;
  return character >= FIRST_GLYPH_CHARACTER;
}

// With no advances, what is left after shaping is the kern.
static hb_position_t no_advance(hb_font_t *font, void *data, hb_codepoint_t glyph,
                                void *user_data) {
  (void)font, (void)data, (void)glyph, (void)user_data;
  return 0;
}

static void collect_ligating(hb_face_t *tables, hb_set_t *glyphs) {
  static const hb_tag_t features[] = {HB_TAG('l', 'i', 'g', 'a'), HB_TAG_NONE};
  hb_set_t *const lookups = hb_set_create();
  hb_ot_layout_collect_lookups(tables, HB_OT_TAG_GSUB, NULL, NULL, features, lookups);
  for (hb_codepoint_t lookup = HB_SET_VALUE_INVALID; hb_set_next(lookups, &lookup);)
    hb_ot_layout_lookup_collect_glyphs(tables, HB_OT_TAG_GSUB, lookup, NULL, glyphs, NULL, glyphs);
  hb_set_destroy(lookups);
}

PairSource *face_pair_source(Face *face) {
  if (face->pair_source) return face->pair_source;
  PairSource *const source = malloc(sizeof *source);
  if (!source) return NULL;
  *source = (PairSource){hb_font_create_sub_font(face->font), hb_buffer_create(), hb_set_create(),
                         .face = face};
  hb_font_funcs_t *const functions = hb_font_funcs_create();
  hb_font_funcs_set_nominal_glyph_func(functions, glyph_of, NULL, NULL);
  hb_font_funcs_set_glyph_h_advance_func(functions, no_advance, NULL, NULL);
  hb_font_set_funcs(source->font, functions, NULL, NULL);
  hb_font_funcs_destroy(functions);
  collect_ligating(face->tables, source->ligating);
  return face->pair_source = source;
}

void pair_source_free(PairSource *source) {
  if (!source) return;
  hb_font_destroy(source->font);
  hb_buffer_destroy(source->buffer);
  hb_set_destroy(source->ligating);
  hb_shape_plan_destroy(source->kern_plan.plan);
  hb_shape_plan_destroy(source->ligature_plan.plan);
  kern_table_free(source->kerns);
  free(source);
}

enum { FEATURE_COUNT = COUNT_OF(features_off) - 1 };

// Returns whether the plan is a new one.
static bool plan_for(const PairSource *source, hb_script_t script, const hb_feature_t *features,
                     Plan *plan) {
  if (plan->script == script) return false;
  const hb_segment_properties_t properties = {.direction = HB_DIRECTION_LTR, .script = script};
  hb_shape_plan_destroy(plan->plan);
  *plan = (Plan){script, hb_shape_plan_create_cached(source->face->tables, &properties, features,
                                                     FEATURE_COUNT, NULL)};
  return true;
}

static void shape(PairSource *source, const Plan *plan, const uint32_t *glyphs, uint32_t count,
                  const hb_feature_t *features) {
  hb_buffer_clear_contents(source->buffer);
  for (uint32_t index = 0; index < count; index++)
    hb_buffer_add(source->buffer, FIRST_GLYPH_CHARACTER + glyphs[index], index);
  hb_buffer_set_content_type(source->buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
  hb_buffer_set_direction(source->buffer, HB_DIRECTION_LTR);
  hb_buffer_set_script(source->buffer, plan->script);
  hb_shape_plan_execute(plan->plan, source->font, source->buffer, features, FEATURE_COUNT);
}

uint32_t pair_source_ligature(PairSource *source, hb_script_t script, const uint32_t *glyphs,
                              uint32_t count) {
  plan_for(source, script, features_off, &source->ligature_plan);
  shape(source, &source->ligature_plan, glyphs, count, features_off);
  unsigned length = 0;
  const hb_glyph_info_t *const shaped = hb_buffer_get_glyph_infos(source->buffer, &length);
  return length == 1 ? shaped->codepoint : 0;
}

static void plan_kerns(PairSource *source, hb_script_t script) {
  if (!plan_for(source, script, features_off + 1, &source->kern_plan)) return;
  kern_table_free(source->kerns);
  // Other scripts have shapers of their own, which may do more than their lookups say.
  const bool is_simple =
      script == HB_SCRIPT_LATIN || script == HB_SCRIPT_CYRILLIC || script == HB_SCRIPT_GREEK;
  source->kerns = is_simple ? kern_table_new(source->face, source->kern_plan.plan) : NULL;
}

bool pair_source_read_kern(PairSource *source, hb_script_t script, uint32_t left, uint32_t right,
                           int32_t *kern) {
  plan_kerns(source, script);
  return source->kerns && kern_table_find(source->kerns, left, right, kern);
}

int32_t pair_source_shape_kern(PairSource *source, hb_script_t script, uint32_t left,
                               uint32_t right) {
  plan_kerns(source, script);
  shape(source, &source->kern_plan, (const uint32_t[]){left, right}, 2, features_off + 1);
  unsigned length = 0;
  const hb_glyph_position_t *const shaped = hb_buffer_get_glyph_positions(source->buffer, &length);
  if (length != 2) return 0;
  return shaped[0].x_advance + shaped[1].x_offset;
}

bool pair_source_may_ligate(const PairSource *source, uint32_t glyph) {
  return hb_set_has(source->ligating, glyph);
}
