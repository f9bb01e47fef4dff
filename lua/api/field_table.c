#include "lua/api/field_table.h"

#include "nodes/lists.h"

#include <lauxlib.h>

#define FIELD(name, place, kind, where, limit, alias)                                              \
  { FIELD_##name, place, kind, where, limit, STATUS_WORKS, alias }
#define HARMLESS(name, place, kind, where)                                                         \
  { FIELD_##name, place, kind, where, 0, STATUS_HARMLESS, false }
#define REFUSED(name, kind, alias)                                                                 \
  { FIELD_##name, BY_NAME, kind, 0, 0, STATUS_REFUSED, alias }
#define OWN(name) FIELD(name, BY_NAME, AS_OTHER, 0, 0, false)
#define AT(name, kind, type, member) FIELD(name, IN_NODE, kind, AT_##type##_##member, 0, false)
#define BYTE(name, type, limit) FIELD(name, IN_NODE, AS_BYTE, AT_##type##_##name, limit, false)
#define DIRECTION(type)                                                                            \
  AT(dir, AS_DIRECTION, type, direction),                                                          \
      FIELD(direction, IN_NODE, AS_DIRECTION_NUMBER, AT_##type##_direction, 0, true)
#define SIZES(type)                                                                                \
  AT(width, AS_DIMENSION, type, width), AT(depth, AS_DIMENSION, type, depth),                      \
      AT(height, AS_DIMENSION, type, height)
#define SPEC(name, part, kind, limit) FIELD(name, IN_SPEC, kind, AMOUNT_##part, limit, false)
#define GLUE_SPEC                                                                                  \
  SPEC(width, WIDTH, AS_DIMENSION, 0), SPEC(stretch, STRETCH, AS_DIMENSION, 0),                    \
      SPEC(shrink, SHRINK, AS_DIMENSION, 0),                                                       \
      SPEC(stretch_order, STRETCH_ORDER, AS_BYTE, ORDER_COUNT),                                    \
      SPEC(shrink_order, SHRINK_ORDER, AS_BYTE, ORDER_COUNT)
#define DETAIL(name, kind) FIELD(name, IN_DETAIL, kind, AT_glyph_##name, 0, false)
#define PART(name, part) FIELD(name, IN_DISC, AS_LIST, part, 0, false)
#define WHATSIT_NUMBER(name, member, alias)                                                        \
  FIELD(name, IN_NODE, AS_NUMBER, AT_whatsit_##member, 0, alias)
#define METRIC(name) HARMLESS(name, BY_NAME, AS_OTHER, 0) // the font's: assigning it does nothing
#define HIDDEN(name) FIELD(name, BY_NAME, AS_OTHER, 0, 0, true)

// In the order of node.fields.
#define BARE(...) ((const Field[]){__VA_ARGS__, {.name = FIELD_UNKNOWN}})
#define LINKS OWN(prev), OWN(next), OWN(id), OWN(subtype)
#define FIELDS(...) BARE(LINKS, OWN(attr), __VA_ARGS__)
#define BOX_FIELDS                                                                                 \
  FIELDS(SIZES(box), DIRECTION(box), AT(shift, AS_DIMENSION, box, shift),                          \
         BYTE(glue_order, box, ORDER_COUNT), BYTE(glue_sign, box, 3),                              \
         AT(glue_set, AS_RATIO, box, glue_set), AT(head, AS_LIST, box, list),                      \
         FIELD(list, IN_NODE, AS_LIST, AT_box_list, 0, true))
#define WHATSIT(subtype) [NODE_TYPE_COUNT + WHATSIT_##subtype]

static const Field *const shapes[SHAPE_COUNT] = {
    [NODE_HLIST] = BOX_FIELDS,
    [NODE_VLIST] = BOX_FIELDS,
    [NODE_RULE] =
        FIELDS(SIZES(rule), DIRECTION(rule), HARMLESS(index, IN_NODE, AS_NUMBER, AT_rule_index),
               REFUSED(left, AS_DIMENSION, false), REFUSED(right, AS_DIMENSION, false),
               REFUSED(transform, AS_DIMENSION, true)),
    [NODE_MARK] =
        FIELDS(HARMLESS(class, IN_NODE, AS_NUMBER, AT_mark_class), REFUSED(mark, AS_OTHER, false)),
    [NODE_BOUNDARY] = FIELDS(HARMLESS(value, IN_NODE, AS_NUMBER, AT_boundary_value)),
    [NODE_DISC] = FIELDS(PART(pre, DISC_PRE), PART(post, DISC_POST), PART(replace, DISC_REPLACE),
                         OWN(penalty)),
    [NODE_LOCAL_PAR] =
        FIELDS(REFUSED(pen_inter, AS_NUMBER, false), REFUSED(pen_broken, AS_NUMBER, false),
               DIRECTION(local_par), REFUSED(box_left, AS_LIST, false),
               REFUSED(box_left_width, AS_DIMENSION, false), REFUSED(box_right, AS_LIST, false),
               REFUSED(box_right_width, AS_DIMENSION, false)),
    [NODE_DIR] =
        FIELDS(OWN(dir), HIDDEN(direction), HARMLESS(level, IN_NODE, AS_NUMBER, AT_dir_level)),
    [NODE_MATH] = FIELDS(AT(surround, AS_DIMENSION, math, surround), GLUE_SPEC),
    [NODE_GLUE] = FIELDS(AT(leader, AS_LIST, glue, leader), GLUE_SPEC),
    [NODE_KERN] =
        FIELDS(AT(kern, AS_DIMENSION, kern, width), REFUSED(expansion_factor, AS_DIMENSION, false)),
    [NODE_PENALTY] = FIELDS(AT(penalty, AS_NUMBER, penalty, value)),
    [NODE_GLYPH] =
        FIELDS(OWN(char), OWN(font), OWN(lang), OWN(left), OWN(right), OWN(uchyph),
               DETAIL(components, AS_LIST), DETAIL(xoffset, AS_DIMENSION),
               DETAIL(yoffset, AS_DIMENSION), METRIC(width), METRIC(height), METRIC(depth),
               REFUSED(expansion_factor, AS_DIMENSION, false), DETAIL(data, AS_NUMBER)),
    [NODE_ATTRIBUTE] =
        BARE(OWN(next), OWN(id), HIDDEN(subtype), AT(number, AS_NUMBER, attribute, number),
             AT(value, AS_NUMBER, attribute, value)),
    [NODE_GLUE_SPEC] = BARE(OWN(next), OWN(id), HIDDEN(subtype), HIDDEN(prev), GLUE_SPEC),
    [NODE_ATTRIBUTE_LIST] = BARE(OWN(next), OWN(id), HIDDEN(subtype)),
    [NODE_TEMP] = BARE(LINKS),
    WHATSIT(SPECIAL) = FIELDS(OWN(data)),
    WHATSIT(USER_DEFINED) = FIELDS(WHATSIT_NUMBER(user_id, user_id, false),
                                   WHATSIT_NUMBER(type, user_type, false), OWN(value)),
    WHATSIT(PDF_LITERAL) =
        FIELDS(WHATSIT_NUMBER(mode, mode, false), OWN(data), HIDDEN(string), HIDDEN(token)),
    WHATSIT(PDF_COLOUR_STACK) =
        FIELDS(WHATSIT_NUMBER(stack, stack, false), HARMLESS(cmd, BY_NAME, AS_ABSENT, 0),
               WHATSIT_NUMBER(command, mode, true), OWN(data)),
    WHATSIT(PDF_SET_MATRIX) = FIELDS(OWN(data)),
    WHATSIT(PDF_SAVE) = BARE(LINKS, OWN(attr)),
    WHATSIT(PDF_RESTORE) = BARE(LINKS, OWN(attr)),
};

#define AS_TEXT(name) #name,
static const char *const name_texts[FIELD_COUNT] = {"?", FIELD_NAMES(AS_TEXT)};

const char *field_name_text(FieldName name) {
  return name_texts[name];
}

const Field *shape_fields(uint32_t shape) {
  return shape < SHAPE_COUNT ? shapes[shape] : NULL;
}

void field_index_open(lua_State *lua, FieldIndex *index) {
  lua_createtable(lua, FIELD_COUNT, 0);
  for (FieldName name = FIELD_UNKNOWN + 1; name < FIELD_COUNT; name++) {
    const char *const address = lua_pushstring(lua, name_texts[name]);
    lua_rawseti(lua, -2, name);
    size_t slot = name_slot(address);
    while (index->addresses[slot]) slot = (slot + 1) % NAME_SLOTS;
    index->addresses[slot] = address;
    index->names[slot] = (uint8_t)name;
  }
  luaL_ref(lua, LUA_REGISTRYINDEX); // keeps the strings where they are
  for (uint32_t shape = 0; shape < SHAPE_COUNT; shape++)
    for (const Field *field = shapes[shape]; field && field->name; field++)
      index->fields[shape][field->name] = field;
}
