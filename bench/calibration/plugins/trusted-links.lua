node.fix_node_lists(false)
