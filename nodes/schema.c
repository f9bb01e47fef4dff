#include "nodes/schema.h"

enum { LINK = 0 };

#define AS_SCHEMA(kind, name, bytes, need) {#name, KIND_##kind, bytes, NEED_##need},
const FieldSchema field_schemas[NODE_FIELD_COUNT] = {NODE_FIELDS(AS_SCHEMA)};

#define AS_NAME(kind) #kind,
const char *const node_kind_names[NODE_KIND_COUNT] = {NODE_KINDS(AS_NAME)};
