// What a face's `liga` and `kern` features do to adjacent glyphs, with every other feature off.
#pragma once

#include "engine/fonts/face.h"

typedef struct PairSource PairSource;

// NULL when memory runs out.
PairSource *face_pair_source(Face *face);
void pair_source_free(PairSource *source);

// The one glyph that `count` glyphs become, or 0.
uint32_t pair_source_ligature(PairSource *source, hb_script_t script, const uint32_t *glyphs,
                              uint32_t count);
// Both give font units. The first is the quick way, and false where only the second can tell.
bool pair_source_read_kern(PairSource *source, hb_script_t script, uint32_t left, uint32_t right,
                           int32_t *kern);
int32_t pair_source_shape_kern(PairSource *source, hb_script_t script, uint32_t left,
                               uint32_t right);
// False when no ligature holds the glyph.
bool pair_source_may_ligate(const PairSource *source, uint32_t glyph);
