#include "bench/probed/profile/flames.h"

#include "bench/report/memory.h"
#include "bench/report/result.h"

#include <stdlib.h>

enum { RAREST_SHARE = 5000 }; // one in so many

static uint32_t enter(Flames *flames, uint32_t parent, FlameFrame frame) {
  const uint64_t frame_key = hash_bytes(0, &frame, sizeof frame);
  if (!map_get(&flames->frame_index, frame_key))
    result_require(ARRAY_PUSH(&flames->frames, frame) &&
                   map_set(&flames->frame_index, frame_key, (uint32_t)flames->frames.count));
  const uint32_t index = map_get(&flames->frame_index, frame_key) - 1;
  if (parent && flames->nodes.items[parent - 1].frame == index) return parent;
  const uint64_t key = (uint64_t)parent << 32 | index;
  if (!map_get(&flames->node_index, key))
    result_require(ARRAY_PUSH(&flames->nodes, (FlameNode){parent, index, 0}) &&
                   map_set(&flames->node_index, key, (uint32_t)flames->nodes.count));
  return map_get(&flames->node_index, key);
}

// Of a run of the kernel's macros, only the first says anything.
static uint32_t enter_tex(Flames *flames, Trace *trace, uint32_t node) {
  bool is_in_plumbing = false;
  for (const Frame *frame = trace->frames.items; frame < trace->frames.items + trace->frames.count;
       frame++) {
    const FileId file = trace_file(trace, frame->place.file);
    const PackageId owner =
        frame->kind == FRAME_MACRO ? trace_owner(trace, trace_macro_file(trace, frame)) : 0;
    if (frame->kind == FRAME_MACRO && !owner && trace_is_expl3(trace, frame)) continue;
    if (frame->kind == FRAME_FILE)
      node =
          enter(flames, node, (FlameFrame){0, file, trace->files.items[file].package, FLAME_FILE});
    else if (frame->kind == FRAME_OUTPUT)
      node =
          enter(flames, node,
                (FlameFrame){names_add(&trace->names, "output"), 0, PACKAGE_KERNEL, FLAME_MACRO});
    else if (frame->kind == FRAME_MACRO && (owner || !is_in_plumbing))
      node = enter(flames, node,
                   (FlameFrame){trace_name(trace, frame->id), 0, owner ? owner : PACKAGE_KERNEL,
                                FLAME_MACRO});
    is_in_plumbing = frame->kind == FRAME_MACRO && !owner;
  }
  return node;
}

static uint32_t enter_lua(Flames *flames, Trace *trace, Native *native, uint32_t node) {
  for (const Frame *frame = trace->frames.items; frame < trace->frames.items + trace->frames.count;
       frame++) {
    if (frame->kind == FRAME_C && native_api_name(native, frame)) {
      node = enter(flames, node,
                   (FlameFrame){native_api_name(native, frame), 0, PACKAGE_ENGINE, FLAME_ENGINE});
    } else if (frame->kind == FRAME_FILTER) {
      const TracedFilter *const filter = &trace->filters.items[frame->id];
      const PackageId owner = trace_owner(trace, trace->functions.items[filter->function].file);
      node = enter(flames, node,
                   (FlameFrame){trace_filter_name(trace, filter), 0, owner ? owner : PACKAGE_KERNEL,
                                FLAME_FILTER});
    } else if (frame->kind == FRAME_LUA) {
      const TracedFunction *const function = &trace->functions.items[frame->id];
      const PackageId owner = trace_owner(trace, function->file);
      node = enter(
          flames, node,
          (FlameFrame){function->name, function->file, owner ? owner : PACKAGE_KERNEL, FLAME_LUA});
    }
  }
  return node;
}

static uint32_t enter_native(Flames *flames, const Native *native, size_t first, size_t end,
                             uint32_t node) {
  for (size_t index = first; index < end; index++)
    node = enter(flames, node,
                 (FlameFrame){native->stack.items[index], 0, PACKAGE_ENGINE, FLAME_ENGINE});
  return node;
}

void flames_add(Flames *flames, Trace *trace, Native *native) {
  static const char *const stages[] = {"format", "preamble", "pages and end"};
  const Name stage = names_add(&trace->names, stages[trace->sample.stage % COUNT_OF(stages)]);
  uint32_t node = enter(flames, 0, (FlameFrame){stage, 0, PACKAGE_ENGINE, FLAME_STAGE});
  node = enter_tex(flames, trace, node);
  node = enter_native(flames, native, 0, native->first_under_lua, node);
  node = enter_lua(flames, trace, native, node);
  node = enter_native(flames, native, native->first_under_lua, native->stack.count, node);
  flames->nodes.items[node - 1].self_ns += trace->sample.ns;
}

static json_t *frame_json(const FlameFrame *frame, Trace *trace) {
  static const char *const kinds[] = {"stage", "file", "macro", "engine", "filter", "lua"};
  const char *const name = trace_text(trace, frame->name);
  const char *const file = trace_file_name(trace, frame->file);
  const Name label = frame->kind == FLAME_FILE    ? names_add(&trace->names, file)
                     : frame->kind == FLAME_MACRO ? names_format(&trace->names, "\\%s", name)
                     : frame->file ? names_format(&trace->names, "%s (%s)", name, file)
                                   : frame->name;
  return json_pack("{so ss so}", "name", json_text(trace_text(trace, label)), "kind",
                   kinds[frame->kind], "package",
                   json_text(trace_text(trace, trace->packages.items[frame->package])));
}

json_t *flames_json(const Flames *flames, Trace *trace) {
  // By a node's number, where 0 is the whole run.
  struct {
    uint64_t total_ns, kept_ns;
    json_int_t number;
  } *const sums = result_allocate(flames->nodes.count + 1, sizeof *sums);
  for (size_t node = flames->nodes.count; node; node--) {
    sums[node].total_ns += flames->nodes.items[node - 1].self_ns;
    sums[flames->nodes.items[node - 1].parent].total_ns += sums[node].total_ns;
  }
  const uint64_t least_ns = sums[0].total_ns / RAREST_SHARE;
  for (size_t node = 1; node <= flames->nodes.count; node++)
    if (sums[node].total_ns >= least_ns)
      sums[flames->nodes.items[node - 1].parent].kept_ns += sums[node].total_ns;

  json_t *const frames = json_array(), *const nodes = json_array();
  size_t *const frame_numbers = result_allocate(flames->frames.count, sizeof *frame_numbers);
  for (size_t node = 1; node <= flames->nodes.count; node++) {
    const FlameNode *const own = &flames->nodes.items[node - 1];
    if (own->parent && sums[node].total_ns < least_ns) continue;
    if (!frame_numbers[own->frame]) {
      json_array_append_new(frames, frame_json(&flames->frames.items[own->frame], trace));
      frame_numbers[own->frame] = json_array_size(frames);
    }
    json_array_append_new(nodes, json_pack("[III]", sums[own->parent].number - 1,
                                           (json_int_t)frame_numbers[own->frame] - 1,
                                           (json_int_t)(sums[node].total_ns - sums[node].kept_ns)));
    sums[node].number = (json_int_t)json_array_size(nodes);
  }
  free(sums);
  free(frame_numbers);
  return json_pack("{so so}", "frames", frames, "nodes", nodes);
}

void flames_free(Flames *flames) {
  free(flames->frames.items);
  free(flames->nodes.items);
  map_free(&flames->frame_index);
  map_free(&flames->node_index);
}
