// Reads Lua's call stack into costs by line, function and whole stack.
#include "lua/api/api.h"
#include "lua/profile/profiler.h"

#include <regex.h>

static void count_stack(Profiler *profiler, uint64_t weight) {
  Profile *const profile = profiler->profile;
  const Site stack = sites_add(&profile->stacks, buffer_text(&profiler->stack), 0);
  if (stack && ARRAY_COVER(&profile->stack_samples, stack))
    profile->stack_samples.items[stack] += weight;
  else
    profile->findings.failed = true;
  profile->samples += weight;
}

// In a folded stack, semicolons part the frames and a line is a stack.
static void append_frame(Buffer *stack, const char *format, ...) PRINTF_LIKE(2);
static void append_frame(Buffer *stack, const char *format, ...) {
  Error frame;
  va_list arguments;
  va_start(arguments, format);
  error_set_list(&frame, format, arguments);
  va_end(arguments);
  for (char *at = frame.message; (at = strpbrk(at, ";\n")); at++) *at = ',';
  buffer_format(stack, "%s%s", stack->length ? ";" : "", frame.message);
}

static void start_stack(Profiler *profiler, size_t outermost) {
  buffer_clear(&profiler->stack);
  const FilterCost *const filter = &profiler->profile->filters.items[outermost];
  append_frame(&profiler->stack, "%s: %s", buffer_text(&filter->callback),
               buffer_text(&filter->description));
}

void sampler_take_collector(Profiler *profiler, uint64_t weight) {
  if (!weight) return;
  start_stack(profiler, profiler->last_filter);
  append_frame(&profiler->stack, "(collector)");
  count_stack(profiler, weight);
}

// Lua knows a function only by what its caller calls it, which is often nothing, or "handler".
static void name_from_source(const SourceLine *line, char name[FUNCTION_NAME_BYTES]) {
  static const char *const forms[] = {"function +([[:alnum:]_.:]+) *\\(",
                                      "([[:alnum:]_.]+) *= *function *\\("};
  Buffer source = {0};
  source_line_read(line, &source);
  for (size_t index = 0; index < COUNT_OF(forms) && !*name; index++) {
    regex_t form;
    regmatch_t match[2];
    if (regcomp(&form, forms[index], REG_EXTENDED) != 0) continue;
    if (regexec(&form, buffer_text(&source), COUNT_OF(match), match, 0) == 0)
      snprintf(name, FUNCTION_NAME_BYTES, "%.*s", (int)(match[1].rm_eo - match[1].rm_so),
               buffer_text(&source) + match[1].rm_so);
    regfree(&form);
  }
  buffer_free(&source);
}

static Site count_function(Profile *profile, lua_State *lua, lua_Debug *frame, uint64_t weight) {
  const Site site = sites_add(&profile->function_sites, plugin_file(frame), frame->linedefined);
  if (!site || !ARRAY_COVER(&profile->functions, site)) {
    profile->findings.failed = true;
    return NO_SITE;
  }
  FunctionCost *const function = &profile->functions.items[site];
  if (!function->total_samples)
    name_from_source(sites_line(&profile->function_sites, site), function->name);
  if (!function->name[0] && lua_getinfo(lua, "n", frame) && frame->name && frame->name[0] != '?')
    snprintf(function->name, sizeof function->name, "%s", frame->name);
  if (function->last_sample != profile->samples + 1) function->total_samples += weight;
  function->last_sample = profile->samples + 1;
  return site;
}

static void count_line(Profiler *profiler, const lua_Debug *frame, Site function, uint64_t weight) {
  Profile *const profile = profiler->profile;
  const Site site = sites_add(&profile->findings.sites, plugin_file(frame), frame->currentline);
  if (!site || !ARRAY_COVER(&profile->lines, site)) {
    profile->findings.failed = true;
    return;
  }
  size_t quarter = TEXT_QUARTERS - 1;
  while (profiler->quarter_starts[quarter] > profiler->script->engine->paragraphs_done) quarter--;
  LineCost *const line = &profile->lines.items[site];
  line->samples += weight;
  line->by_quarter[quarter] += weight;
  line->function = function;
  profile->functions.items[function].self_samples += weight;
}

// The innermost frame, if it is a function in C.
static void append_leaf(Profiler *profiler, lua_State *lua, int level, uint64_t weight) {
  lua_Debug frame;
  if (!lua_getstack(lua, level, &frame) || !lua_getinfo(lua, "fn", &frame)) return;
  const lua_CFunction function = lua_tocfunction(lua, -1);
  lua_pop(lua, 1);
  ApiCost *const api = &profiler->profile->api.items[profiler->slot];
  if (function && profiler->open_filters.count && api->calls &&
      function == api_function_at(profiler->slot)->function) {
    api->samples += weight;
    append_frame(&profiler->stack, "%s", api->name);
  } else if (function && frame.name) {
    append_frame(&profiler->stack, "%s", frame.name);
  }
}

bool stack_walk_next(const Profiler *profiler, StackWalk *walk) {
  for (;;) {
    while (lua_getstack(walk->thread, walk->level++, &walk->frame))
      if (lua_getinfo(walk->thread, "Sl", &walk->frame) && plugin_file(&walk->frame)) return true;
    if (walk->thread == profiler->script->main) return false;
    // The main thread holds the frames that resumed a coroutine.
    *walk = (StackWalk){.thread = profiler->script->main};
  }
}

void sampler_take(Profiler *profiler, lua_State *lua, int level, uint64_t weight) {
  Profile *const profile = profiler->profile;
  Site functions[DEEPEST_STACK];
  // The frames below the plugin's are the host's.
  const size_t own_depth = profiler->host_call ? ownership_depth(profiler, lua, level) : 0;
  const size_t deepest = own_depth ? own_depth : DEEPEST_STACK;
  const bool is_guest = !profiler->open_filters.count;
  if (is_guest && !own_depth) return;
  if (is_guest) {
    profile->filters.items[profiler->host].ns += weight * SAMPLE_INTERVAL_NS;
    profile->filter_ns += weight * SAMPLE_INTERVAL_NS;
  }
  size_t count = 0;
  StackWalk walk = {.thread = lua, .level = level};
  while (count < deepest && stack_walk_next(profiler, &walk)) {
    const Site function = count_function(profile, walk.thread, &walk.frame, weight);
    if (!function) return;
    if (!count) count_line(profiler, &walk.frame, function, weight);
    functions[count++] = function;
  }
  start_stack(profiler, is_guest ? profiler->host : profiler->last_filter);
  while (count--) {
    const SourceLine *const line = sites_line(&profile->function_sites, functions[count]);
    const char *const name = profile->functions.items[functions[count]].name;
    append_frame(&profiler->stack, "%s%s%s:%d", name, *name ? " " : "", basename(line->file),
                 line->line);
  }
  append_leaf(profiler, lua, level, weight);
  count_stack(profiler, weight);
}
