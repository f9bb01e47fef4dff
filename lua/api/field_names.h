// The names of all node fields.
#pragma once

// clang-format off
#define FIELD_NAMES(X)                                                                             \
  X(next) X(prev) X(id) X(subtype) X(attr) X(width) X(height) X(depth) X(dir) X(direction)         \
  X(shift) X(glue_order) X(glue_sign) X(glue_set) X(head) X(list) X(index) X(left) X(right)        \
  X(class) X(mark) X(value) X(pre) X(post) X(replace) X(penalty) X(pen_inter) X(pen_broken)        \
  X(box_left) X(box_left_width) X(box_right) X(box_right_width) X(level) X(surround) X(stretch)    \
  X(shrink) X(stretch_order) X(shrink_order) X(leader) X(kern) X(expansion_factor) X(char)         \
  X(font) X(lang) X(uchyph) X(components) X(xoffset) X(yoffset) X(data) X(number) X(user_id)       \
  X(type) X(mode) X(stack) X(cmd) X(command) X(string) X(token) X(transform)
// clang-format on

#define AS_FIELD_NAME(name) FIELD_##name,
typedef enum { FIELD_UNKNOWN, FIELD_NAMES(AS_FIELD_NAME) FIELD_COUNT } FieldName;

const char *field_name_text(FieldName name);
