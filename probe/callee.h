// TeX drops a macro from its input stack before the last token runs, so of
// \def\slow{\loop ... \repeat} only \loop is left. The level below still shows what it called.
#pragma once

#include "probe/luatex.h"

enum { CALLEE_TOKEN_BUDGET = 500 }; // for one stack, to bound a sample's cost

// The macro that the level read last, if nothing but what may be its arguments has followed; else
// 0. Tokens that it reads are taken from the budget. With `has_peeked`, the level's last token was
// put back, so the callee may be a macro before it that looked for an optional argument.
ControlSequence callee_of(const Level *level, bool has_peeked, uint32_t *tokens_left);
// The same for a macro that has been read to its end.
ControlSequence last_callee_of(ControlSequence macro, uint32_t *tokens_left);
