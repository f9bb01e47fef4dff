#include "nodes/singly.h"

Node record_take_singly(Pool *pool, uint32_t words) {
  return record_take(pool, words);
}

void record_give_singly(Pool *pool, Node record, uint32_t words) {
  record_give(pool, record, words);
}
