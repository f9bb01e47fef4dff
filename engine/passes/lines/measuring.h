// The natural size of a horizontal list, and how far its glue can give.
#pragma once

#include "engine/passes/stage.h"

typedef struct {
  Dimensions natural;
  scaled_sum stretch[ORDER_COUNT], shrink[ORDER_COUNT];
} Extent;

enum { SKIM_NODES = 128 };

// A node that skim() leaves to its caller, and the width that it had skimmed by then.
typedef struct {
  scaled_sum width;
  Node node;
} Stop;

STAGE_INLINE void clear_extent(Extent *extent);
STAGE_INLINE void grow(Dimensions *total, Dimensions item);

// For a box or a rule. Its shift is left out, and anything else has no size.
STAGE_INLINE Dimensions solid_dimensions(const Pool *pool, Node node);

STAGE_INLINE void extent_add_glue(Extent *extent, const GlueSpec *spec);

// A skim is a walk that has no branch on the kind of node, since that cannot be predicted. It goes
// up to SKIM_NODES from *cursor, adds the common glyphs and the font kerns to `total`, notes the
// other nodes in `stops`, and returns the end of those notes.
STAGE_INLINE const Stop *skim(Engine *engine, Node *cursor, Dimensions *total, Stop *stops,
                              bool with_heights);

// Adds the list to `extent`.
STAGE void measure_list(Engine *engine, Node list, Extent *extent);

// How much `flex` of stretch or shrink gives under `setting`, rounded half away from zero.
STAGE_INLINE scaled_sum glue_given(GlueSetting setting, scaled_sum flex);

// The nodes up to, but without, `end`, one at a time as in LuaTeX.
STAGE Dimensions measure(Engine *engine, Node list, Node end, GlueSetting setting);
