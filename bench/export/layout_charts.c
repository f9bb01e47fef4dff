// A layout's nodes against cache lines, coloured by how often a run reads each field.
#include "bench/export/charts.h"
#include "bench/report/result.h"

#include <math.h>

enum { SHOWN_BYTES = 4 * CACHE_LINE_BYTES, MOST_DETAILED = 5, LARGEST_PART_BYTES = 4096 };

static const char *heat_of(const json_t *node, const json_t *field) {
  const double reads = json_figure_at(field, "reads") / json_figure_at(node, "made");
  return byte_series[isnan(reads)   ? BYTES_PADDING
                     : reads >= 3   ? BYTES_HOT
                     : reads >= 0.5 ? BYTES_WARM
                     : reads > 0    ? BYTES_COOL
                                    : BYTES_UNREAD];
}

static double field_end(const json_t *field) {
  return json_figure_at(field, "offset") + json_figure_at(field, "bytes");
}

static double part_bytes(const json_t *node, double part) {
  const json_t *field = NULL;
  size_t index = 0;
  double bytes = 0;
  json_array_foreach(json_object_get(node, "fields"), index, field) {
    if (json_figure_at(field, "part") == part) bytes = fmax(bytes, field_end(field));
  }
  return bytes;
}

// One of a node's parts, again and again, as new nodes would lie.
static void add_strip(const json_t *node, double part, const char *label, Charts *charts) {
  const double bytes = part_bytes(node, part);
  if (!(bytes >= 1 && bytes <= LARGEST_PART_BYTES)) return;
  chart_row(charts, label, "%.0f bytes", bytes);
  for (int start = 0; start < SHOWN_BYTES; start += (int)bytes) {
    const json_t *field = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(node, "fields"), index, field) {
      const double from = start + json_figure_at(field, "offset");
      if (json_figure_at(field, "part") == part && from < SHOWN_BYTES)
        chart_bar(charts, heat_of(node, field), from,
                  exactly(fmin(start + field_end(field), SHOWN_BYTES)));
    }
    if (bytes >= 8) chart_bar(charts, byte_series[BYTES_START], start, exactly(start + 0.8));
  }
}

static void add_strips(const json_t *node, Charts *charts) {
  const json_t *const fields = json_object_get(node, "fields"), *field = NULL;
  size_t index = 0;
  json_array_foreach(fields, index, field) {
    if (json_figure_at(field, "offset") != 0) continue;
    const double part = json_figure_at(field, "part");
    char label[64];
    snprintf(label, sizeof label, part == 0 ? "%s" : "%s: from %s", json_text_at(node, "kind"),
             json_text_at(field, "name"));
    add_strip(node, part, label, charts);
  }
}

static void add_fields(const json_t *node, Charts *charts) {
  const double made = json_figure_at(node, "made");
  const json_t *field = NULL;
  size_t index = 0;
  chart_bytes(charts, false, "%s: %s bytes, %s made; reads and writes for each",
              json_text_at(node, "kind"), format_count(json_figure_at(node, "bytes"), 0).text,
              format_count(made, 0).text);
  json_array_foreach(json_object_get(node, "fields"), index, field) {
    const double part = json_figure_at(field, "part");
    const double reads = json_figure_at(field, "reads");
    char label[64];
    snprintf(label, sizeof label, part == 0 ? "%s" : "%s (part %.0f)", json_text_at(field, "name"),
             part);
    if (isnan(reads))
      chart_row(charts, label, "%s", "");
    else
      chart_row(charts, label, "%.2f reads, %.2f writes", reads / made,
                json_figure_at(field, "writes") / made);
    chart_bar(charts, heat_of(node, field), json_figure_at(field, "offset"),
              exactly(field_end(field)));
  }
}

void charts_of_layout(const json_t *result, Charts *charts) {
  const json_t *const nodes = json_object_get(result, "nodes");
  const size_t count =
      json_array_size(nodes) < MOST_DETAILED ? json_array_size(nodes) : MOST_DETAILED;
  chart_begin(charts);
  chart_bytes(charts, true, "Nodes end to end, against cache lines: %s, on %s",
              json_text_at(result, "label"), chart_subject(result));
  for (size_t index = 0; index < count; index++) add_strips(json_array_get(nodes, index), charts);
  for (size_t index = 0; index < count; index++) add_fields(json_array_get(nodes, index), charts);
}
