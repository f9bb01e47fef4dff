#include "bench/probed/profile/native.h"

#include "base/strings.h"
#include "bench/report/memory.h"

#include <stdlib.h>

#define COLLECTOR "(collector)"

// The innermost of these functions decides.
static const struct {
  const char *name;
  WorkKind kind;
  const char *functions[6];
} phases[] = {
    {"starting", WORK_OVERHEAD, {"main", "lua_initialize", "main_body", "__libc_start_main"}},
    {"loading the format", WORK_OVERHEAD, {"load_fmt_file"}},
    {"reading and expanding", WORK_COMMANDS, {"main_control", "local_control"}},
    {"finding files", WORK_TYPESETTING, {"kpathsea_find_file", "kpathsea_find_file_generic"}},
    {"compiling Lua", WORK_COMMANDS, {"lua_load"}},
    {"collecting Lua's garbage", WORK_COLLECTING, {COLLECTOR}},
    {"loading fonts", WORK_TYPESETTING, {"tex_def_font", "font_from_lua", "do_vf"}},
    {"copying nodes", WORK_COMMANDS, {"do_copy_node_list"}},
    {"hyphenating", WORK_TYPESETTING, {"hnj_hyphenation"}},
    {"ligatures and kerns",
     WORK_TYPESETTING,
     {"new_ligkern", "handle_ligaturing", "handle_kerning"}},
    {"breaking lines", WORK_TYPESETTING, {"line_break", "ext_do_line_break"}},
    {"packing boxes", WORK_TYPESETTING, {"hpack", "vpackage"}},
    {"mathematics", WORK_TYPESETTING, {"mlist_to_hlist"}},
    {"alignments", WORK_TYPESETTING, {"fin_align"}},
    {"building pages", WORK_TYPESETTING, {"build_page", "vsplit"}},
    {"writing pages", WORK_TYPESETTING, {"ship_out"}},
    {"images", WORK_TYPESETTING, {"read_img", "write_img"}},
    {"finishing the PDF", WORK_OVERHEAD, {"close_files_and_terminate", "final_cleanup"}},
    {"embedding fonts", WORK_OVERHEAD, {"write_fontstuff"}},
    {"closing Lua", WORK_OVERHEAD, {"do_final_end", "lua_close", "exit"}},
};

// Every stack has these, so they would only deepen a flame graph.
static const char UNSHOWN[] = " _start __libc_start_main main main_body main_control ";
static const char LUA_ENTRIES[] = " lua_pcallk lua_callk lua_resume ";

void native_init(Native *native, Trace *trace) {
  for (size_t index = 0; index < COUNT_OF(phases); index++) {
    const EnginePhase phase = {names_add(&trace->names, phases[index].name), phases[index].kind};
    result_require(ARRAY_PUSH(&native->phases, phase));
    for (const char *const *function = phases[index].functions; *function; function++)
      result_require(map_set(&native->phase_of_function, names_add(&trace->names, *function),
                             (uint32_t)index + 1));
  }
}

void native_free(Native *native) {
  free(native->functions.all.items);
  free(native->api.all.items);
  free(native->phases.items);
  free(native->stack.items);
  map_free(&native->phase_of_function);
}

// The probe names a function by every path that leads to it.
static void add_api(Native *native, Trace *trace, Symbol symbol) {
  for (Symbol *known = native->api.all.items; known < native->api.all.items + native->api.all.count;
       known++) {
    if (known->low != symbol.low) continue;
    if (strlen(trace_text(trace, symbol.name)) < strlen(trace_text(trace, known->name)))
      known->name = symbol.name;
    return;
  }
  symbols_add(&native->api, symbol);
}

void native_take_code(Native *native, Trace *trace, RecordKind kind, const CodeRecord *code) {
  const Name name = trace_name(trace, code->name);
  const char *const path = trace_text(trace, name);
  native->knows_collector |= kind == RECORD_COLLECTOR;
  if (kind == RECORD_API)
    add_api(native, trace, (Symbol){code->low, code->low + 1, name});
  else if (kind == RECORD_COLLECTOR)
    symbols_add(&native->functions,
                (Symbol){code->low, code->high, names_add(&trace->names, COLLECTOR)});
  else if (!has_prefix(basename(path), "libunwind") && !has_suffix(path, "/preload.so"))
    symbols_add_object(&native->functions, &trace->names, path, code->base);
}

static bool is_shown(const Native *native, Name name, const char *text, size_t first) {
  for (size_t index = first; index < native->stack.count; index++)
    if (native->stack.items[index] == name) return false; // expansion recurses, to no one's benefit
  return !is_among(text, UNSHOWN);
}

// Between two entries into Lua, what the engine does is left out.
void native_take_sample(Native *native, Trace *trace, const SampleRecord *sample) {
  const uint64_t *const addresses = (const void *)((const Frame *)(sample + 1) + sample->frames);
  native->stack.count = 0;
  native->phase = (EnginePhase){0};
  size_t first_under_lua = SIZE_MAX;
  for (size_t index = sample->addresses; index-- > 0;) {
    // A return address may lie just past its function's end.
    const Name name = symbols_find(&native->functions, addresses[index] - 1);
    if (!name) continue;
    const uint32_t phase = map_get(&native->phase_of_function, name);
    const bool is_closing = native->phase.kind == WORK_OVERHEAD && sample->stage == STAGE_BODY;
    if (phase && !(is_closing && native->phases.items[phase - 1].kind == WORK_TYPESETTING))
      native->phase = native->phases.items[phase - 1];
    const char *const text = trace_text(trace, name);
    if (is_among(text, LUA_ENTRIES))
      native->stack.count = first_under_lua =
          first_under_lua == SIZE_MAX ? native->stack.count : first_under_lua;
    else if (is_shown(native, name, text, first_under_lua == SIZE_MAX ? 0 : first_under_lua))
      result_require(ARRAY_PUSH(&native->stack, name));
  }
  native->first_under_lua = first_under_lua == SIZE_MAX ? native->stack.count : first_under_lua;
}

Name native_api_name(Native *native, const Frame *frame) {
  return symbols_find(&native->api, frame->address);
}
