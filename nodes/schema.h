// The kinds of node and the fields that a layout has to place, by the names that it gives them.
#pragma once

#include "nodes/types.h"

// `every` holds the fields that all nodes share. A box is an hlist or a vlist, a glue_spec node is
// stored as math is, and the head of an attribute list as its entries are.
// clang-format off
#define NODE_KINDS(X)                                                                              \
  X(every) X(glyph) X(kern) X(glue) X(penalty) X(disc) X(box) X(run) X(attribute) X(local_par)     \
  X(dir) X(rule) X(math) X(whatsit) X(mark) X(boundary) X(temp)

// X(kind, name, the bytes that its values need, FieldNeed)
#define AMOUNT_FIELDS(X, kind, need)                                                               \
  X(kind, width, 4, need) X(kind, stretch, 4, need) X(kind, shrink, 4, need)                       \
  X(kind, stretch_order, 1, need) X(kind, shrink_order, 1, need)
#define NODE_FIELDS(X)                                                                             \
  X(every, next, LINK, ALWAYS) X(every, tag, 4, ALWAYS)                                            \
  X(every, prev, LINK, OPTIONAL) X(every, attr, LINK, OPTIONAL)                                    \
  X(glyph, components, LINK, INLINE) X(glyph, rules, 4, INLINE) X(glyph, subtype, 2, INLINE)       \
  X(glyph, xoffset, 4, INLINE) X(glyph, yoffset, 4, INLINE) X(glyph, data, 4, INLINE)              \
  X(kern, width, 4, ALWAYS)                                                                        \
  X(glue, leader, LINK, ALWAYS) X(glue, spec, LINK, INDIRECT) AMOUNT_FIELDS(X, glue, INLINE)       \
  X(penalty, value, 4, ALWAYS)                                                                     \
  X(disc, pre, LINK, ALWAYS) X(disc, record, LINK, INDIRECT)                                       \
  X(disc, post, LINK, INLINE) X(disc, replace, LINK, INLINE) X(disc, penalty, 4, INLINE)           \
  X(box, width, 4, ALWAYS) X(box, height, 4, ALWAYS) X(box, depth, 4, ALWAYS)                      \
  X(box, shift, 4, ALWAYS) X(box, list, LINK, ALWAYS) X(box, glue_set, 4, ALWAYS)                  \
  X(box, glue_order, 1, ALWAYS) X(box, glue_sign, 1, ALWAYS) X(box, direction, 1, ALWAYS)          \
  X(attribute, number, 4, ALWAYS) X(attribute, value, 4, ALWAYS)                                   \
  X(local_par, direction, 1, ALWAYS)                                                               \
  X(dir, direction, 1, ALWAYS) X(dir, level, 4, ALWAYS)                                            \
  X(rule, width, 4, ALWAYS) X(rule, height, 4, ALWAYS) X(rule, depth, 4, ALWAYS)                   \
  X(rule, index, 4, ALWAYS) X(rule, direction, 1, ALWAYS)                                          \
  X(math, surround, 4, ALWAYS) AMOUNT_FIELDS(X, math, ALWAYS)                                      \
  X(whatsit, list, LINK, ALWAYS) X(whatsit, text, 4, ALWAYS) X(whatsit, mode, 4, ALWAYS)           \
  X(whatsit, stack, 4, ALWAYS) X(whatsit, user_id, 4, ALWAYS) X(whatsit, user_type, 4, ALWAYS)     \
  X(whatsit, user_number, 4, ALWAYS)                                                               \
  X(mark, class, 4, ALWAYS)                                                                        \
  X(boundary, value, 4, ALWAYS)
// clang-format on

#define AS_NODE_KIND(kind) KIND_##kind,
typedef enum { NODE_KINDS(AS_NODE_KIND) NODE_KIND_COUNT } NodeKind;

#define AS_NODE_FIELD(kind, name, bytes, need) AT_##kind##_##name,
typedef enum { NODE_FIELDS(AS_NODE_FIELD) NODE_FIELD_COUNT } NodeField;

typedef enum {
  NEED_ALWAYS,
  NEED_OPTIONAL,
  NEED_INLINE,   // a node has all such fields, or keeps them all in a record
  NEED_INDIRECT, // the link to that record; a glyph has it in its tag
} FieldNeed;

typedef struct {
  const char *name;
  NodeKind kind;
  uint8_t bytes; // 0 for a link
  FieldNeed need;
} FieldSchema;

extern const FieldSchema field_schemas[NODE_FIELD_COUNT];
extern const char *const node_kind_names[NODE_KIND_COUNT];

static inline NodeKind kind_of_type(NodeType type) {
  static const uint8_t kinds[NODE_TYPE_COUNT] = {[NODE_HLIST] = KIND_box,
                                                 [NODE_VLIST] = KIND_box,
                                                 [NODE_RULE] = KIND_rule,
                                                 [NODE_MARK] = KIND_mark,
                                                 [NODE_BOUNDARY] = KIND_boundary,
                                                 [NODE_DISC] = KIND_disc,
                                                 [NODE_WHATSIT] = KIND_whatsit,
                                                 [NODE_LOCAL_PAR] = KIND_local_par,
                                                 [NODE_DIR] = KIND_dir,
                                                 [NODE_MATH] = KIND_math,
                                                 [NODE_GLUE] = KIND_glue,
                                                 [NODE_KERN] = KIND_kern,
                                                 [NODE_PENALTY] = KIND_penalty,
                                                 [NODE_GLYPH] = KIND_glyph,
                                                 [NODE_ATTRIBUTE] = KIND_attribute,
                                                 [NODE_GLUE_SPEC] = KIND_math,
                                                 [NODE_ATTRIBUTE_LIST] = KIND_attribute,
                                                 [NODE_TEMP] = KIND_temp,
                                                 [NODE_RUN] = KIND_run};
  return kinds[type];
}
