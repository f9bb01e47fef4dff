// A node's bytes, one stretch after the other: for drawing a layout.
#pragma once

#include "nodes/description.h"

enum { MAX_SURVEYED = 4 * MAX_MEMBERS };

typedef struct {
  uint32_t field; // a NodeField, or PADDING
  uint32_t part;  // 0 in the main array; then counted by the arrays that the kind has bytes in
  uint32_t offset, bytes;
} SurveyedMember;

// Returns how many. They are in the order of their parts and offsets, and leave no gap.
uint32_t layout_survey(const Layout *layout, NodeKind kind, SurveyedMember members[MAX_SURVEYED]);
