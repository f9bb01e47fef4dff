// Counts how often each line of the checked code runs. Only its own functions get a hook for lines.
#include "probe/check/checker.h"
#include "probe/lua_stack.h"
#include "probe/stream.h"

#include <stdlib.h>

enum { INSTRUCTIONS_IN_RECORD = 4096 };

// Functions that never run are known only through those that they stand in.
static void enrol(const Prototype *prototype) {
  Code *const code = code_of(prototype);
  if (code->counts || !code->is_covered) return;
  code_function(prototype);
  uint32_t *const counts = calloc(2 * (size_t)code->instructions, sizeof *counts);
  checker_require(counts);
  code->lines = counts + code->instructions;
  for (uint32_t index = 0; index < code->instructions; index++)
    code->lines[index] = line_of(prototype, index);
  code->counts = counts;
  for (int32_t child = 0; child < prototype->child_count; child++)
    enrol(prototype->children[child]);
}

// TeX runs the lines of \directlua together, so there each instruction is counted.
static int events_for(const Code *code) {
  return !code->counts ? 0 : code->is_in_tex ? LUA_MASKCOUNT : LUA_MASKLINE;
}

int coverage_on_hook(lua_State *lua, int event) {
  const Call *const call = ((const Thread *)lua)->call;
  const Prototype *const prototype = prototype_of(event == LUA_HOOKRET ? call->previous : call);
  if (!prototype) return lua_gethookmask(lua) & (LUA_MASKLINE | LUA_MASKCOUNT);
  Code *const code = code_of(prototype);
  if (UNLIKELY(code->is_covered && !code->counts)) enrol(prototype);
  if (code->counts && (event == LUA_HOOKLINE || event == LUA_HOOKCOUNT)) {
    uint32_t *const count = &code->counts[instruction_before(prototype, call->next_instruction)];
    *count += *count < UINT32_MAX;
  }
  return events_for(code);
}

static void report_code(const Code *code) {
  for (uint32_t first = 0; code->counts && first < code->instructions;) {
    const CoverageRecord record = {code->function, first, code->instructions};
    InstructionCount counts[INSTRUCTIONS_IN_RECORD];
    size_t count = 0;
    for (; count < COUNT_OF(counts) && first < code->instructions; first++)
      counts[count++] = (InstructionCount){code->lines[first], code->counts[first]};
    stream_write(RECORD_COVERAGE, &record, sizeof record, counts, count * sizeof *counts);
  }
}

void coverage_report(void) {
  each_code(report_code);
}
