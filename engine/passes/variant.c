// The passes for one storage variant. The build compiles this file once for each, and names the
// table with VARIANT_NAME; nodes/pool.h has the macros that make the variant's traits constant.
#include "engine/passes/stages.h"
#include "engine/variants.h"

static Node node_after(const Engine *engine, Node last) {
  return last ? node_next(&engine->pool, last) : NO_NODE;
}

static Node hyphenate(Engine *engine, Node before, Node last) {
  return hyphenate_list(engine, before, node_after(engine, last));
}

static Node ligature(Engine *engine, Node before, Node last) {
  return ligature_range(engine, before, node_after(engine, last));
}

static Node kern(Engine *engine, Node before, Node last) {
  return kern_range(engine, before, node_after(engine, last));
}

static void free_list(Engine *engine, Node list) {
  list_free(&engine->pool, list);
}

extern const Variant VARIANT_NAME;
const Variant VARIANT_NAME = {VARIANT_LAYOUT_ADDRESS,
                              {.set_paragraph = set_paragraph,
                               .paragraph = paragraph,
                               .contribute = contribute,
                               .finish = finish_pages,
                               .set_for_parcel = set_for_parcel,
                               .contribute_parcel = contribute_parcel,
                               .free_list = free_list,
                               .hbox = hbox,
                               .hyphenate = hyphenate,
                               .ligature = ligature,
                               .kern = kern,
                               .break_lines = break_lines,
                               .hpack = hpack,
                               .vpack = vpack,
                               .measure = measure}};
