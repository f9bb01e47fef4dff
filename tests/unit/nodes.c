// Node sizes, allocators and attribute lists.
#include "nodes/census.h"
#include "nodes/lists.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static void fail_test(void *context, const char *message) {
  (void)context;
  fail_msg("%s", message);
}

static void open_pool(Pool *pool, Storage storage) {
  Error error;
  assert_true(pool_open(pool, &storage, &error));
  pool->escape.raise = fail_test;
}

static Node letter(Pool *pool, Node attributes) {
  return glyph_new(pool, code_of(1, 'f'), GLYPH_CHARACTER, (WordRules){0}, attributes);
}

static uint64_t bytes_of(Pool *pool, Node list) {
  CensusParts parts = {0};
  census_add_list(&parts, pool, 0, list);
  const uint64_t bytes = census_total(&parts).bytes;
  free(parts.items);
  list_free(pool, list);
  return bytes;
}

static void sizes_are_the_engines(void **state) {
  (void)state;
  static const NodeType types[] = {NODE_GLYPH, NODE_GLUE, NODE_KERN, NODE_PENALTY, NODE_HLIST};
  static const struct {
    Storage storage;
    uint64_t bytes[COUNT_OF(types)], disc_bytes;
  } cases[] = {
      {{.layout = LAYOUT_ID_tex}, {8, 32 + 32, 32, 32, 72}, 16},
      {{.layout = LAYOUT_ID_tex, .links = LINKS_DOUBLE}, {16, 40 + 32, 40, 40, 80}, 24},
      {{.layout = LAYOUT_ID_tex, .glyph_bytes = 56}, {56, 32 + 32, 32, 32, 72}, 16},
      {{.layout = LAYOUT_ID_luatex}, {56, 56, 40, 24, 72}, 88},
      {{.layout = LAYOUT_ID_luatex, .links = LINKS_SINGLE}, {56, 56, 40, 24, 72}, 88},
      {{.layout = LAYOUT_ID_luametatex}, {120, 64, 32, 40, 144}, 112},
      {{.layout = LAYOUT_ID_tex, .link_width = LINK_WIDTH_8}, {16, 48 + 32, 32, 32, 80}, 32},
      {{.alignment = ALIGN_64}, {64, 64, 64, 64, 128}, 128},
  };
  for (size_t index = 0; index < COUNT_OF(cases); index++) {
    Pool pool;
    open_pool(&pool, cases[index].storage);
    for (size_t type = 0; type < COUNT_OF(types); type++)
      assert_int_equal(bytes_of(&pool, node_make(&pool, types[type], 0, NO_NODE)),
                       cases[index].bytes[type]);
    assert_int_equal(bytes_of(&pool, disc_new(&pool, DISC_REGULAR, USUAL_DISC_PENALTY, NO_NODE)),
                     cases[index].disc_bytes);
    pool_close(&pool);
  }
}

static void a_small_glyph_grows_a_record(void **state) {
  (void)state;
  Pool pool;
  open_pool(&pool, (Storage){.layout = LAYOUT_ID_tex});
  const Node ligature = letter(&pool, NO_NODE);
  glyph_make_ligature(&pool, ligature,
                      list_join(&pool, letter(&pool, NO_NODE), letter(&pool, NO_NODE)));
  const Node copy = node_copy(&pool, ligature);
  assert_int_equal(bytes_of(&pool, ligature), 16 + 2 * 8);
  glyph_set_y_offset(&pool, copy, POINT);
  assert_int_equal(glyph_character(&pool, copy), 'f');
  assert_int_equal(glyph_subtype(&pool, copy), GLYPH_LIGATURE);
  assert_int_equal(glyph_y_offset(&pool, copy), POINT);
  assert_int_equal(bytes_of(&pool, copy), 8 + 32 + 16);
  assert_int_equal(pool.made, pool.freed);
  pool_close(&pool);
}

static void every_allocator_reuses_memory(void **state) {
  (void)state;
  for (Allocator allocator = ALLOC_FREELIST; allocator < ALLOC_COUNT; allocator++) {
    Pool pool;
    open_pool(&pool, (Storage){.allocator = allocator});
    const Node survivor = kern_new(&pool, KERN_USER, 7, NO_NODE);
    for (int page = 0; page < 200; page++) {
      Node list = NO_NODE;
      for (int count = 0; count < 1000; count++)
        list = list_join(&pool, letter(&pool, NO_NODE), list);
      list_free(&pool, list);
      pool_end_page(&pool);
    }
    assert_int_equal(kern_width(&pool, survivor), 7);
    assert_in_range(pool_peak_bytes(&pool), 56 * 1000, 2 << 20);
    pool_close(&pool);
  }
}

static void attribute_lists_are_sorted_shared_and_copied_on_change(void **state) {
  (void)state;
  for (LayoutId layout = LAYOUT_ID_luatex; layout <= LAYOUT_ID_luametatex; layout++) {
    Pool pool;
    open_pool(&pool, (Storage){.layout = layout, .attributes = true});
    attributes_assign(&pool, 9, 90, false);
    attributes_assign(&pool, 2, 20, false);
    const Node first = letter(&pool, attributes_current(&pool));
    const Node second = letter(&pool, attributes_current(&pool));
    assert_int_equal(node_attributes(&pool, first), node_attributes(&pool, second));
    node_set_attribute(&pool, second, 5, 50);
    assert_int_equal(attributes_find(&pool, node_attributes(&pool, first), 5), UNSET_ATTRIBUTE);
    Node entry = node_attributes(&pool, second);
    static const int32_t indices[] = {2, 5, 9};
    for (size_t place = 0; place < COUNT_OF(indices); place++) {
      entry = node_next(&pool, entry);
      assert_int_equal(attribute_value(&pool, entry), indices[place] * 10);
    }
    list_free(&pool, list_join(&pool, first, second));
    attributes_drop_cache(&pool);
    assert_int_equal(pool.made, pool.freed);
    pool_close(&pool);
  }
}

static void a_group_restores_what_it_set_locally(void **state) {
  (void)state;
  Pool pool;
  open_pool(&pool, (Storage){.attributes = true});
  attributes_assign(&pool, 1, 10, false);
  attributes_begin_group(&pool);
  attributes_assign(&pool, 1, 11, false);
  attributes_assign(&pool, 2, 21, false);
  attributes_assign(&pool, 3, 31, false);
  attributes_assign(&pool, 3, 32, true);
  attributes_end_group(&pool);
  const Node list = attributes_current(&pool);
  assert_int_equal(attributes_find(&pool, list, 1), 10);
  assert_int_equal(attributes_find(&pool, list, 2), UNSET_ATTRIBUTE);
  assert_int_equal(attributes_find(&pool, list, 3), 32);
  pool_close(&pool);
}

static uint64_t lists_built_around_an_empty_group(LayoutId layout) {
  Pool pool;
  open_pool(&pool, (Storage){.layout = layout});
  attributes_assign(&pool, 1, 10, false);
  letter(&pool, attributes_current(&pool));
  attributes_begin_group(&pool);
  attributes_end_group(&pool);
  letter(&pool, attributes_current(&pool));
  const uint64_t built = pool.attributes.lists_built;
  pool_close(&pool);
  return built;
}

static void only_luatex_rebuilds_the_list_after_a_group(void **state) {
  (void)state;
  assert_int_equal(lists_built_around_an_empty_group(LAYOUT_ID_luatex), 2);
  assert_int_equal(lists_built_around_an_empty_group(LAYOUT_ID_luametatex), 1);
}

static void a_sorted_list_gives_nodes_in_address_order(void **state) {
  (void)state;
  for (Allocator allocator = ALLOC_FREELIST; allocator <= ALLOC_SORTED; allocator += ALLOC_SORTED) {
    Pool pool;
    open_pool(&pool, (Storage){.allocator = allocator});
    Node nodes[300];
    for (size_t index = 0; index < COUNT_OF(nodes); index++) nodes[index] = letter(&pool, NO_NODE);
    random_shuffle(&(Random){1}, nodes, COUNT_OF(nodes));
    for (size_t index = 0; index < COUNT_OF(nodes); index++) node_free(&pool, nodes[index]);
    pool_end_page(&pool);
    size_t rises = 0;
    for (size_t index = 0; index < COUNT_OF(nodes); index++) {
      nodes[index] = letter(&pool, NO_NODE);
      rises += index && nodes[index] > nodes[index - 1];
    }
    assert_int_equal(rises == COUNT_OF(nodes) - 1, allocator == ALLOC_SORTED);
    pool_close(&pool);
  }
}

static ptrdiff_t distance(const Pool *pool, Node first, Node second, NodeField field) {
  return (char *)field_address(pool, second, field) - (char *)field_address(pool, first, field);
}

static void each_knob_moves_what_it_says(void **state) {
  (void)state;
  static const struct {
    Storage storage;
    ptrdiff_t tag_step, cold_step;
  } cases[] = {{{.fields = FIELDS_ROWS}, 56, 56},
               {{.fields = FIELDS_SPLIT}, 32, 24},
               {{.fields = FIELDS_COLUMNS}, 4, 4},
               {{.alignment = ALIGN_32}, 64, 64},
               {{.link_width = LINK_WIDTH_8}, 80, 80}};
  for (size_t index = 0; index < COUNT_OF(cases); index++) {
    Pool pool;
    open_pool(&pool, cases[index].storage);
    const Node first = letter(&pool, NO_NODE);
    const Node second = letter(&pool, NO_NODE);
    assert_int_equal(distance(&pool, first, second, AT_every_tag), cases[index].tag_step);
    assert_int_equal(distance(&pool, first, second, AT_glyph_data), cases[index].cold_step);
    node_couple(&pool, first, second);
    void *link = NULL;
    memcpy(&link, field_address(&pool, first, AT_every_next), sizeof link);
    assert_int_equal(link == pool_address(&pool, second), cases[index].storage.link_width != 0);
    pool_close(&pool);
  }
}

static void every_allocator_aligns(void **state) {
  (void)state;
  for (Allocator allocator = ALLOC_FREELIST; allocator < ALLOC_COUNT; allocator++) {
    Pool pool;
    open_pool(&pool, (Storage){LAYOUT_ID_tex, .allocator = allocator, .alignment = ALIGN_64});
    for (int count = 0; count < 1000; count++) {
      const Node glue = glue_new(&pool, GLUE_USER, (GlueSpec){0}, NO_NODE); // and its record
      assert_int_equal((uintptr_t)pool_address(&pool, glue) % 64, 0);
    }
    pool_close(&pool);
  }
}

static void equal_sets_are_one_interned_list(void **state) {
  (void)state;
  Pool pool;
  open_pool(&pool, (Storage){.attribute_store = ATTRIBUTES_INTERNED});
  attributes_assign(&pool, 2, 20, false);
  const Node first = letter(&pool, attributes_current(&pool));
  const Node second = letter(&pool, NO_NODE);
  node_set_attribute(&pool, second, 5, 50);
  node_set_attribute(&pool, second, 2, 20);
  assert_int_equal(attributes_find(&pool, node_attributes(&pool, second), 5), 50);
  assert_int_equal(attributes_find(&pool, node_attributes(&pool, first), 5), UNSET_ATTRIBUTE);
  node_set_attribute(&pool, second, 5, UNSET_ATTRIBUTE);
  assert_int_equal(node_attributes(&pool, second), node_attributes(&pool, first));
  assert_int_equal(pool.attributes.lists_built, 3);
  list_free(&pool, list_join(&pool, first, second));
  assert_int_equal(pool_live_nodes(&pool), 0);
  pool_close(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sizes_are_the_engines),
      cmocka_unit_test(a_small_glyph_grows_a_record),
      cmocka_unit_test(every_allocator_reuses_memory),
      cmocka_unit_test(attribute_lists_are_sorted_shared_and_copied_on_change),
      cmocka_unit_test(a_group_restores_what_it_set_locally),
      cmocka_unit_test(only_luatex_rebuilds_the_list_after_a_group),
      cmocka_unit_test(a_sorted_list_gives_nodes_in_address_order),
      cmocka_unit_test(each_knob_moves_what_it_says),
      cmocka_unit_test(every_allocator_aligns),
      cmocka_unit_test(equal_sets_are_one_interned_list),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
