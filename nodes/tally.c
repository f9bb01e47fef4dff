#include "nodes/node.h"

void tally_field(const Pool *pool, Node node, NodeField field, bool is_write) {
  const NodeKind kind = kind_of_type(node_type(pool, node));
  (is_write ? pool->tally->writes : pool->tally->reads)[kind][field]++;
}
