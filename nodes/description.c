// Reads a description. Only numbers leave this file: no word of the text is kept.
#include "nodes/description.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WORDS = 4, WORD_LIMIT = 32, MAX_SHARED_BYTES = 256 };

#define VALUES(...)                                                                                \
  { __VA_ARGS__, NULL }
// The first value is the default.
static const struct {
  const char *name, *values[5];
} settings[SETTING_COUNT] = {
    [SETTING_LINK_BYTES] = {"link-bytes", VALUES("4", "8")},
    [SETTING_FIELDS] = {"fields", VALUES("rows", "split", "columns")},
    [SETTING_ALIGN] = {"align", VALUES("8", "16", "32", "64")},
    [SETTING_ATTRIBUTE_STORE] = {"attribute-store", VALUES("list", "interned")},
    [SETTING_ATTRIBUTE_CACHE] = {"attribute-cache", VALUES("dropped", "kept")},
    [SETTING_SIDE_ARRAY] = {"side-array", VALUES("no", "yes")},
    [SETTING_LOCAL_PAR] = {"local-par", VALUES("no", "yes")},
    [SETTING_LIGATURE_LETTERS] = {"ligature-letters", VALUES("nested", "flat", "none")},
};

typedef struct {
  Description *description;
  const char *name;
  Error *error;
  uint32_t line, word_count;
  char words[MAX_WORDS][WORD_LIMIT];
  char groups[MAX_GROUPS][WORD_LIMIT];
  uint32_t setting_lines[SETTING_COUNT];
  NodeKind kind;                 // that is being described; NODE_KIND_COUNT before the first
  Member sizes[NODE_KIND_COUNT]; // as stated, with the group of what is left over
} Parser;

static PRINTF_LIKE(3) bool fail_at(const Parser *parser, uint32_t line, const char *format, ...) {
  Error cause;
  va_list arguments;
  va_start(arguments, format);
  error_set_list(&cause, format, arguments);
  va_end(arguments);
  return error_set(parser->error, "%s:%u: %s", parser->name, line, cause.message);
}

#define FAIL(parser, ...) fail_at(parser, (parser)->line, __VA_ARGS__)

typedef struct {
  char text[256];
} Names;

static void add_name(Names *names, const char *name) {
  const size_t length = strlen(names->text);
  snprintf(names->text + length, sizeof names->text - length, "%s%s", length ? ", " : "", name);
}

static bool is(const Parser *parser, uint32_t word, const char *text) {
  return parser->words[word][0] == *text && strcmp(parser->words[word], text) == 0;
}

static bool split_line(Parser *parser, const char *at, const char *end) {
  parser->word_count = 0;
  for (size_t length = 0; at < end && *at != '#'; at++) {
    if (*at == ' ' || *at == '\t') {
      length = 0;
      continue;
    }
    if (*at < ' ' || *at > '~')
      return FAIL(parser, "byte 0x%02X has no place outside a comment", (uint8_t)*at);
    if (!length && parser->word_count++ == MAX_WORDS) return FAIL(parser, "too many words");
    char *const word = parser->words[parser->word_count - 1];
    if (length == WORD_LIMIT - 1) return FAIL(parser, "the word '%s...' is too long", word);
    word[length++] = *at;
    word[length] = '\0';
  }
  return true;
}

static bool read_setting(Parser *parser, LayoutSetting setting) {
  const char *const *const values = settings[setting].values;
  if (parser->setting_lines[setting])
    return FAIL(parser, "%s is already set on line %u", settings[setting].name,
                parser->setting_lines[setting]);
  parser->setting_lines[setting] = parser->line;
  for (uint8_t index = 0; parser->word_count == 2 && values[index]; index++) {
    parser->description->settings[setting] = index;
    if (is(parser, 1, values[index])) return true;
  }
  Names names = {""};
  for (const char *const *value = values; *value; value++) add_name(&names, *value);
  return FAIL(parser, "%s takes one of %s", settings[setting].name, names.text);
}

static bool read_bytes(Parser *parser, uint32_t word, uint16_t *bytes) {
  uint32_t number = 0;
  const char *at = parser->words[word];
  for (; *at >= '0' && *at <= '9' && number <= MAX_NODE_BYTES; at++)
    number = 10 * number + (uint32_t)(*at - '0');
  *bytes = (uint16_t)number;
  return (!*at && number && number <= MAX_NODE_BYTES) ||
         FAIL(parser, "expected a number of bytes from 1 to %d, not '%s'", MAX_NODE_BYTES,
              parser->words[word]);
}

// The line's last word, if it has one at `word`.
static bool read_group(Parser *parser, uint32_t word, uint16_t *group) {
  uint32_t *const count = &parser->description->group_count;
  if (parser->word_count <= word) return true;
  if (parser->word_count > word + 1) return FAIL(parser, "too many words");
  const char *const name = parser->words[word];
  if (*name < 'a' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
    return FAIL(parser, "a group's name is a word in lower case, such as cold, not '%s'", name);
  for (*group = 0; *group < *count; ++*group)
    if (is(parser, word, parser->groups[*group])) return true;
  if (*count == MAX_GROUPS)
    return FAIL(parser, "'%s' is one group too many: there may be %d beside hot", name,
                MAX_GROUPS - 1);
  memcpy(parser->groups[(*count)++], name, WORD_LIMIT);
  return true;
}

// node KIND [BYTES [GROUP]]
static bool read_node(Parser *parser) {
  NodeKind kind = parser->word_count > 1 ? 0 : NODE_KIND_COUNT;
  while (kind < NODE_KIND_COUNT && !is(parser, 1, node_kind_names[kind])) kind++;
  if (kind == NODE_KIND_COUNT) {
    Names names = {""};
    for (kind = 0; kind < NODE_KIND_COUNT; kind++) add_name(&names, node_kind_names[kind]);
    return FAIL(parser, "node takes one of %s", names.text);
  }
  uint32_t *const line = &parser->description->kinds[kind].line;
  if (*line)
    return FAIL(parser, "node %s is already described on line %u", parser->words[1], *line);
  *line = parser->line;
  parser->kind = kind;
  if (parser->word_count == 2) return true;
  if (kind == KIND_every) return FAIL(parser, "node every takes no size: give it a pad");
  Member *const size = &parser->sizes[kind];
  return read_bytes(parser, 2, &size->bytes) && read_group(parser, 3, &size->group) &&
         (size->bytes % WORD_BYTES == 0 ||
          FAIL(parser, "a node's size is a multiple of %d bytes, not %u", WORD_BYTES, size->bytes));
}

static bool find_field(Parser *parser, uint16_t *field) {
  for (*field = 0; *field < NODE_FIELD_COUNT; ++*field)
    if (field_schemas[*field].kind == parser->kind && is(parser, 0, field_schemas[*field].name))
      return true;
  if (is(parser, 0, "pad")) return true;
  Names names = {""};
  for (NodeField own = 0; own < NODE_FIELD_COUNT; own++)
    if (field_schemas[own].kind == parser->kind) add_name(&names, field_schemas[own].name);
  add_name(&names, "pad");
  return FAIL(parser, "node %s has no field '%s'; it takes %s", node_kind_names[parser->kind],
              parser->words[0], names.text);
}

static bool read_width(Parser *parser, Member *member) {
  const FieldSchema *const schema = &field_schemas[member->field];
  uint32_t *const line = &parser->description->lines[member->field];
  if (*line) return FAIL(parser, "%s is already listed on line %u", schema->name, *line);
  *line = parser->line;
  if (is(parser, 1, "link"))
    return !schema->bytes ||
           FAIL(parser, "%s is no link: its values need %u bytes", schema->name, schema->bytes);
  if (!read_bytes(parser, 1, &member->bytes)) return false;
  if (member->bytes < schema->bytes)
    return FAIL(parser, "%s is too narrow: its values need %u bytes, not %u", schema->name,
                schema->bytes, member->bytes);
  return (member->bytes <= WORD_BYTES && !(member->bytes & (member->bytes - 1))) ||
         FAIL(parser, "a field has 1, 2, 4 or 8 bytes, not %u", member->bytes);
}

// NAME WIDTH [GROUP]
static bool read_member(Parser *parser) {
  if (parser->kind == NODE_KIND_COUNT) {
    Names names = {""};
    for (LayoutSetting setting = 0; setting < SETTING_COUNT; setting++)
      add_name(&names, settings[setting].name);
    return FAIL(parser, "expected node or a setting (%s), not '%s'", names.text, parser->words[0]);
  }
  KindDescription *const kind = &parser->description->kinds[parser->kind];
  if (kind->member_count == MAX_MEMBERS)
    return FAIL(parser, "a node has at most %d fields and pads", MAX_MEMBERS);
  Member *const member = &kind->members[kind->member_count++];
  if (!find_field(parser, &member->field)) return false;
  if (parser->word_count == 1) return FAIL(parser, "%s needs a width", parser->words[0]);
  if (!(member->field == PADDING ? read_bytes(parser, 1, &member->bytes)
                                 : read_width(parser, member)) ||
      !read_group(parser, 2, &member->group))
    return false;
  return member->group == MAIN_GROUP || member->field > AT_every_tag ||
         FAIL(parser, "%s must be hot: each walk reads it", parser->words[0]);
}

static bool read_line(Parser *parser) {
  if (!parser->word_count) return true;
  if (is(parser, 0, "node")) return read_node(parser);
  for (LayoutSetting setting = 0; setting < SETTING_COUNT; setting++)
    if (is(parser, 0, settings[setting].name)) return read_setting(parser, setting);
  return read_member(parser);
}

static bool check_fields(const Parser *parser, NodeKind kind) {
  const Description *const description = parser->description;
  const char *listed[NEED_INDIRECT + 1] = {0};
  const char *missing[NEED_INDIRECT + 1] = {0};
  for (NodeField field = NODE_FIELD_COUNT; field-- > 0;)
    if (field_schemas[field].kind == kind)
      (description->lines[field] ? listed : missing)[field_schemas[field].need] =
          field_schemas[field].name;
  const uint32_t line = description->kinds[kind].line;
  const char *const name = node_kind_names[kind];
  if (listed[NEED_INLINE] && listed[NEED_INDIRECT])
    return fail_at(parser, line, "node %s has both %s and %s, which would hold it", name,
                   listed[NEED_INLINE], listed[NEED_INDIRECT]);
  const char *const lacking = missing[NEED_ALWAYS]                            ? missing[NEED_ALWAYS]
                              : listed[NEED_INLINE] || missing[NEED_INDIRECT] ? missing[NEED_INLINE]
                                                                              : NULL;
  return !lacking || fail_at(parser, line, "node %s is missing its field %s", name, lacking);
}

static bool check_links(const Parser *parser, const KindDescription *kind, uint32_t link_bytes) {
  for (const Member *member = kind->members; member < kind->members + kind->member_count; member++)
    if (member->field != PADDING && !field_schemas[member->field].bytes && member->bytes &&
        member->bytes < link_bytes)
      return fail_at(parser, parser->description->lines[member->field],
                     "%s is too narrow: a link needs %u bytes, not %u",
                     field_schemas[member->field].name, link_bytes, member->bytes);
  return true;
}

// Turns what the stated size has beyond the fields into padding.
static bool check_size(const Parser *parser, NodeKind kind, uint32_t link_bytes) {
  KindDescription *const kinds = parser->description->kinds;
  const KindDescription shared = members_shared_by(&kinds[KIND_every], kind);
  const uint32_t start = kind == KIND_every ? 0 : members_end(&shared, 0, link_bytes);
  const uint32_t needed = round_up(members_end(&kinds[kind], start, link_bytes), WORD_BYTES);
  const uint32_t limit = kind == KIND_every ? MAX_SHARED_BYTES : MAX_NODE_BYTES;
  const Member size = parser->sizes[kind];
  if (needed > limit)
    return fail_at(parser, kinds[kind].line, "node %s is too large: %u bytes, and the most is %u",
                   node_kind_names[kind], needed, limit);
  if (size.bytes && size.bytes < needed)
    return fail_at(parser, kinds[kind].line,
                   "node %s is too small: its fields need %u bytes, not %u", node_kind_names[kind],
                   needed, size.bytes);
  if (size.bytes > needed)
    kinds[kind].members[kinds[kind].member_count++] =
        (Member){PADDING, (uint16_t)(size.bytes - needed), size.group};
  return true;
}

static bool check_settings(const Parser *parser) {
  const Description *const description = parser->description;
  const FieldStyle style = FIELDS_ROWS + description->settings[SETTING_FIELDS];
  if (style == FIELDS_SPLIT && description->group_count == 1)
    return fail_at(parser, parser->setting_lines[SETTING_FIELDS],
                   "no field is in a group, so there is nothing to split off");
  return style != FIELDS_COLUMNS || !description->settings[SETTING_ALIGN] ||
         fail_at(parser, parser->setting_lines[SETTING_ALIGN],
                 "a node in columns has no start to align");
}

static bool check_whole(const Parser *parser) {
  const Description *const description = parser->description;
  const uint32_t link_bytes = 4U << description->settings[SETTING_LINK_BYTES];
  for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++) {
    if (!description->kinds[kind].line && kind != KIND_run)
      return FAIL(parser, "node %s is missing", node_kind_names[kind]);
    if (!check_fields(parser, kind) ||
        !check_links(parser, &description->kinds[kind], link_bytes) ||
        !check_size(parser, kind, link_bytes))
      return false;
  }
  return check_settings(parser);
}

bool description_parse(Description *description, const char *name, const char *text, size_t length,
                       Error *error) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  *description = (Description){.group_count = 1};
  Parser parser = {description, name, error, .groups = {"hot"}, .kind = NODE_KIND_COUNT};
  if (memchr(text, '\0', length))
    return fail_at(&parser, 1, "this is no plain text; if it is UTF-16, save it as UTF-8");
  if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) text += strlen(byte_order_mark);
  do {
    const char *const end = text + strcspn(text, "\r\n");
    parser.line++;
    if (!split_line(&parser, text, end) || !read_line(&parser)) return false;
    text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
  } while (*text);
  return check_whole(&parser);
}
