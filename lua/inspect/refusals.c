#include "lua/inspect/refusals.h"

#include <stdio.h>
#include <stdlib.h>

// A message is "this SUBJECT WHAT". What only earns a warning in LuaTeX, and may be right with
// other fonts or packages, is a note.
static const struct {
  FindingKind kind;
  Aspect aspect;
  const char *what, *fix;
} refusals[REFUSAL_COUNT] = {
    [REFUSED_NO_LOCAL_PAR] = {FINDING_BAD_PARAGRAPH, ASPECT_PLACE,
                              "starts the paragraph in place of its local_par, which is fatal in "
                              "LuaTeX (weird par dir)",
                              "keep the local_par first, and insert after it"},
    [REFUSED_LAST_GLYPH] = {FINDING_BAD_PARAGRAPH, ASPECT_PLACE,
                            "ends the paragraph, which is fatal in LuaTeX (invalid list tail)",
                            "keep the final penalty and parfillskip glue last; insert before them"},
    [REFUSED_NO_FINAL_GLUE] = {FINDING_NOTE, ASPECT_PLACE,
                               "ends a paragraph that has lost its final glue, so the last line "
                               "is stretched",
                               "keep the parfillskip glue; set its fields to change the last line"},
    [REFUSED_IN_PARAGRAPH] = {FINDING_MISPLACED_NODE, ASPECT_PLACE,
                              "node stands in a paragraph, where LuaTeX refuses it",
                              "keep temp and glue_spec nodes out of the list; a space is a glue"},
    [REFUSED_LONE_FIRST_DISC] = {FINDING_BAD_FIELD, ASPECT_SUBTYPE,
                                 "has the subtype first, so LuaTeX takes the next node for a disc "
                                 "of subtype second, which it is not",
                                 "give the discretionary a subtype from 0 to 3"},
    [REFUSED_STALE_DISC_TAIL] = {FINDING_STALE_LINK, ASPECT_PLACE,
                                 "now ends a discretionary's list, but LuaTeX remembers the old "
                                 "end, and joins the line to that",
                                 "assign the list to pre or post again after changing its end"},
    [REFUSED_SHRINK_IN_PARAGRAPH] = {FINDING_BAD_FIELD, ASPECT_SHRINK,
                                     "shrinks infinitely in a paragraph, an error in LuaTeX",
                                     "set shrink_order to 0, or put the glue in a box"},
    [REFUSED_TAIL_REMOVED] = {FINDING_BAD_PARAGRAPH, ASPECT_PLACE,
                              "is the hyphenate callback's tail and leaves the list, but LuaTeX "
                              "goes on from it",
                              "leave the tail last, or do this in a later callback"},
    [REFUSED_TAIL_PASSED] = {FINDING_BAD_PARAGRAPH, ASPECT_PLACE,
                             "follows the hyphenate callback's tail, where LuaTeX loses it",
                             "leave the tail last, or do this in a later callback"},
    [REFUSED_GHOST] = {FINDING_BAD_FIELD, ASPECT_SUBTYPE,
                       "becomes a ghost, which LuaTeX's kerning deletes, or aborts on",
                       "leave the bit 4 of a glyph's subtype clear"},
    [REFUSED_IN_VBOX] = {FINDING_MISPLACED_NODE, ASPECT_PLACE,
                         "is in a vertical box, which is fatal in LuaTeX (This can't happen)",
                         "wrap it with node.hpack"},
    [REFUSED_IN_ROW] = {FINDING_MISPLACED_NODE, ASPECT_PLACE,
                        "is out of turn in an alignment's row of glue and cells, which is fatal in "
                        "LuaTeX (bad box)",
                        "leave the list alone when the group is \"fin_row\""},
    [REFUSED_ON_PAGE] = {FINDING_MISPLACED_NODE, ASPECT_PLACE,
                         "node is in the main vertical list, which is fatal in LuaTeX's page "
                         "builder",
                         "put it inside a line's list, or wrap it with node.hpack"},
    [REFUSED_SHRINK_ON_PAGE] = {FINDING_BAD_FIELD, ASPECT_SHRINK,
                                "shrinks infinitely on the page, an error in LuaTeX",
                                "set shrink_order to 0, or put the glue in a box"},
    [REFUSED_HUGE_ON_PAGE] =
        {FINDING_BAD_FIELD, ASPECT_SIZE,
         "has a height or depth that is unset or beyond \\maxdimen, which wrecks the page "
         "(Dimension too large)",
         "set both its height and its depth; only the width runs in a vertical list"},
    [REFUSED_PAGE_TAIL_REMOVED] =
        {FINDING_STALE_LINK, ASPECT_PLACE,
         "ends the page so far and leaves it, but LuaTeX goes on from it",
         "assign the list to tex.lists.page_head again after changing its end"},
    [REFUSED_OPEN_TAIL_FREED] = {FINDING_USE_AFTER_FREE, ASPECT_PLACE,
                                 "is freed while it ends the list that LuaTeX is building",
                                 "take it with node.last_node, or set the tail in tex.nest"},
    [REFUSED_MARK_CLASS] = {FINDING_BAD_FIELD, ASPECT_SETTING,
                            "has a class that corrupts LuaTeX's memory",
                            "use a class from 0 to 65535"},
    [REFUSED_ENDLESS_PAGES] = {FINDING_TIMEOUT, ASPECT_PLACE,
                               "is added after every last page, so LuaTeX never ends",
                               "add nothing to an empty page, as after_output leaves one"},
    [REFUSED_UNKNOWN_FONT] = {FINDING_BAD_FIELD, ASPECT_FONT,
                              "gets the id of no font, which crashes LuaTeX",
                              "take the id from font.current, font.define or another glyph"},
    [REFUSED_NULL_FONT] = {FINDING_BAD_FIELD, ASPECT_FONT,
                           "has no font, so LuaTeX drops it (Missing character)",
                           "set its font, to font.current() or a neighbour's"},
    [REFUSED_MISSING_CHARACTER] = {FINDING_NOTE, ASPECT_CHARACTER,
                                   "is not in its font, so LuaTeX drops it (Missing character)",
                                   "look in font.getfont(id).characters first"},
    [REFUSED_USER_TYPE] = {FINDING_BAD_FIELD, ASPECT_SETTING,
                           "has no valid type, an error when LuaTeX frees it",
                           "set its type, such as 100 for a number, before its value"},
    [REFUSED_USER_VALUE] = {FINDING_BAD_FIELD, ASPECT_SETTING,
                            "has a value already, which its new type makes LuaTeX misread",
                            "set its type once, before its value"},
    [REFUSED_WHATSIT_CHANGE] = {FINDING_BAD_FIELD, ASPECT_SUBTYPE,
                                "gets another subtype, which corrupts LuaTeX's memory",
                                "make a new whatsit of that subtype"},
    [REFUSED_HUGE_PAGE] = {FINDING_BAD_FIELD, ASPECT_SIZE,
                           "makes the page wider than \\maxdimen, so LuaTeX does not ship it out",
                           "keep its width and shift together below 16384pt"},
    [REFUSED_NO_DIRECTION] = {FINDING_NOTE, ASPECT_BIRTH,
                              "comes from node.new and has no direction, of which LuaTeX warns",
                              "set its dir to \"TLT\", or make it with node.hpack or node.vpack"},
    [REFUSED_RULE_RESOURCE] = {FINDING_BAD_FIELD, ASPECT_SUBTYPE,
                               "has the subtype of a saved box or an image but is none, which can "
                               "crash LuaTeX",
                               "use the subtype 0 for a rule, or 3 for an invisible one"},
    [REFUSED_LITERAL_MODE] = {FINDING_BAD_FIELD, ASPECT_SETTING,
                              "has a mode that is fatal in LuaTeX (bad literal mode)",
                              "use 0 (origin), 1 (page), 2 (always), 3 (raw) or 4 (text)"},
    [REFUSED_MATRIX] = {FINDING_BAD_FIELD, ASPECT_SETTING,
                        "lacks its four numbers, so LuaTeX writes a damaged page",
                        "give its data as \"1 0 0 1\""},
    [REFUSED_OPEN_SAVE] = {FINDING_UNBALANCED, ASPECT_PLACE,
                           "has no pdf_restore on its page, which is fatal in LuaTeX",
                           "restore within the same line or box: a page may end after any line"},
    [REFUSED_LONE_RESTORE] = {FINDING_UNBALANCED, ASPECT_PLACE,
                              "has no pdf_save on its page, so LuaTeX writes a damaged page",
                              "save within the same line or box: a page may end after any line"},
    [REFUSED_MOVED_RESTORE] = {FINDING_NOTE, ASPECT_PLACE,
                               "is not at the position of its pdf_save, of which LuaTeX warns",
                               "put what stands between the two in a box of no width"},
    [REFUSED_NEGATIVE_STACK] = {FINDING_BAD_FIELD, ASPECT_SETTING,
                                "names a negative stack, which crashes LuaTeX",
                                "use stack 0, or one from pdf.newcolorstack"},
    [REFUSED_UNKNOWN_STACK] = {FINDING_NOTE, ASPECT_SETTING,
                               "names a stack that no plugin has made, so LuaTeX ignores it",
                               "use stack 0, or one from pdf.newcolorstack"},
    [REFUSED_EMPTY_STACK] = {FINDING_UNBALANCED, ASPECT_PLACE,
                             "pops a colour stack that is empty, of which LuaTeX warns",
                             "pop once for each push"},
};

Aspect refusal_aspect(Refusal refusal) {
  return refusals[refusal].aspect;
}

FindingKind refusal_kind(Refusal refusal) {
  return refusals[refusal].kind;
}

Finding *refusal_add(Findings *findings, Refusal refusal, Site site, const char *subject) {
  Finding *const finding =
      findings_add_with_fix(findings, refusals[refusal].kind, site, refusals[refusal].fix);
  if (finding) buffer_format(&finding->message, "this %s %s", subject, refusals[refusal].what);
  return finding;
}

// Types and subtypes that the model has no use for.
enum { NODE_INSERT = 3, NODE_ADJUST = 5, RULE_BOX = 1, RULE_IMAGE = 2 };

#define TYPE(type) (UINT64_C(1) << (type))
#define ON_PAGE                                                                                    \
  (TYPE(NODE_HLIST) | TYPE(NODE_VLIST) | TYPE(NODE_RULE) | TYPE(NODE_INSERT) | TYPE(NODE_MARK) |   \
   TYPE(NODE_BOUNDARY) | TYPE(NODE_WHATSIT) | TYPE(NODE_GLUE) | TYPE(NODE_KERN) |                  \
   TYPE(NODE_PENALTY))
#define IN_PARAGRAPH                                                                               \
  (ON_PAGE | TYPE(NODE_ADJUST) | TYPE(NODE_DISC) | TYPE(NODE_LOCAL_PAR) | TYPE(NODE_DIR) |         \
   TYPE(NODE_MATH) | TYPE(NODE_GLYPH))

static const struct {
  uint64_t types; // that it takes
  Refusal of_other_types, of_infinite_shrink;
} readers[] = {
    [READER_LINE_BREAKER] = {IN_PARAGRAPH, REFUSED_IN_PARAGRAPH, REFUSED_SHRINK_IN_PARAGRAPH},
    [READER_PAGE_BUILDER] = {ON_PAGE, REFUSED_ON_PAGE, REFUSED_SHRINK_ON_PAGE},
    [READER_VLIST_OUT] = {~(TYPE(NODE_GLYPH) | TYPE(NODE_DISC)), REFUSED_IN_VBOX, ACCEPTED},
};

Refusal refusal_of_type(Reader reader, NodeType type) {
  return readers[reader].types & TYPE(type) ? ACCEPTED : readers[reader].of_other_types;
}

Refusal refusal_of_glue(Reader reader, const GlueSpec *spec) {
  return spec->shrink && spec->shrink_order ? readers[reader].of_infinite_shrink : ACCEPTED;
}

Refusal refusal_of_extent(scaled height, scaled depth) {
  return llabs(height) > MAX_DIMENSION || llabs(depth) > MAX_DIMENSION ? REFUSED_HUGE_ON_PAGE
                                                                       : ACCEPTED;
}

Refusal refusal_of_rule(uint32_t subtype) {
  return subtype == RULE_BOX || subtype == RULE_IMAGE ? REFUSED_RULE_RESOURCE : ACCEPTED;
}

// Data from Lua may have the mode `font`, and a literal with none the mode `special`.
Refusal refusal_of_literal(int32_t mode, bool has_data) {
  enum { MODE_TEXT = 4, MODE_FONT, MODE_SPECIAL };
  return (mode >= 0 && mode <= MODE_TEXT) || mode == (has_data ? MODE_FONT : MODE_SPECIAL)
             ? ACCEPTED
             : REFUSED_LITERAL_MODE;
}

Refusal refusal_of_matrix(const char *data, size_t length) {
  char text[256];
  int end = 0;
  snprintf(text, sizeof text, "%.*s", (int)length, data);
  sscanf(text, "%*f %*f %*f %*f%n", &end);
  return end ? ACCEPTED : REFUSED_MATRIX;
}

Refusal refusal_of_mark(int32_t mark_class) {
  return mark_class >= 0 && mark_class <= UINT16_MAX ? ACCEPTED : REFUSED_MARK_CLASS;
}

// A true ghost says which side it stands for.
Refusal refusal_of_glyph_subtype(uint32_t subtype) {
  enum { GLYPH_LEFT = 8, GLYPH_RIGHT = 16 };
  return (subtype & (GLYPH_GHOST | GLYPH_LEFT | GLYPH_RIGHT)) == GLYPH_GHOST ? REFUSED_GHOST
                                                                             : ACCEPTED;
}

Refusal refusal_of_user_type(int32_t type) {
  return type == USER_LIST || type == USER_NODES || type == USER_TOKENS || type == USER_NUMBER ||
                 type == USER_LUA || type == USER_STRING
             ? ACCEPTED
             : REFUSED_USER_TYPE;
}

// Any value will do as a number.
Refusal refusal_of_user_type_change(int32_t old_type, int32_t new_type) {
  return new_type == old_type || new_type == USER_NUMBER ? ACCEPTED : REFUSED_USER_VALUE;
}

// Only these two have the same size and own nothing.
static bool is_save_or_restore(uint32_t subtype) {
  return subtype == WHATSIT_PDF_SAVE || subtype == WHATSIT_PDF_RESTORE;
}

Refusal refusal_of_whatsit_change(uint32_t old_subtype, uint32_t new_subtype) {
  return old_subtype == new_subtype ||
                 (is_save_or_restore(old_subtype) && is_save_or_restore(new_subtype))
             ? ACCEPTED
             : REFUSED_WHATSIT_CHANGE;
}
