// Knuth and Plass's search as TeX runs it: --breaker list. The active breaks are a linked list
// among the nodes, with a record of the difference in width between neighbours, and every one of
// them is rated at every candidate.
#pragma once

#include "engine/breaking/search.h"

// Gives the same result as search_breaks.
SearchResult search_active_list(Search *search, Pool *pool, const Parameters *parameters,
                                SearchPass settings);
