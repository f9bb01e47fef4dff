#include "nodes/glue.h"

void glue_set_part(Pool *pool, Node glue, AmountPart part, int32_t value) {
  GlueSpec spec = glue_amount(pool, glue);
  switch (part) {
  case AMOUNT_WIDTH: spec.width = value; break;
  case AMOUNT_STRETCH: spec.stretch = value; break;
  case AMOUNT_SHRINK: spec.shrink = value; break;
  case AMOUNT_STRETCH_ORDER: spec.stretch_order = (uint8_t)value; break;
  case AMOUNT_SHRINK_ORDER: spec.shrink_order = (uint8_t)value; break;
  }
  glue_set_amount(pool, glue, spec);
}
