#include "bench/peers/race.h"

#include "bench/measure/measure.h"
#include "bench/report/estimates.h"

#include <math.h>

static double time_figure(const json_t *engine, const char *time, const char *key) {
  return json_figure_at(json_object_get(engine, time), key);
}

static void present_engines(const json_t *engines, Document *document) {
  static const char *const titles[] = {"pages", "whole (ms)", "start-up (ms)", "pages/s with it",
                                       "without"};
  document_table(document, FOR_READING, "%s", "");
  table_column(document, COLUMN_TEXT, "engine");
  for (size_t index = 0; index < COUNT_OF(titles); index++)
    table_column(document, COLUMN_NUMBER, "%s", titles[index]);
  size_t index = 0, too_short = 0;
  const json_t *engine = NULL;
  json_array_foreach(engines, index, engine) {
    table_text(document, "%s", json_text_at(engine, "label"));
    table_number(document, json_figure_at(engine, "pages"), 0);
    table_number(document, time_figure(engine, "whole", "ns") / 1e6, 1);
    table_number(document, time_figure(engine, "startup", "ns") / 1e6, 1);
    table_number(document, time_figure(engine, "whole", "pages_per_second"), 0);
    table_number(document, time_figure(engine, "typesetting", "pages_per_second"), 0);
    if (isnan(time_figure(engine, "typesetting", "ns"))) too_short++;
  }
  document_note(
      document, "Start-up is a whole process that sets one short paragraph.%s",
      too_short ? " Where there is a dash, the text is too short to tell the rest from it." : "");
}

static void present_csv(const json_t *engines, Document *document) {
  static const struct {
    const char *time, *key;
  } figures[] = {{"whole", "ns"},
                 {"whole", "ns_low"},
                 {"whole", "ns_high"},
                 {"whole", "pages_per_second"},
                 {"startup", "ns"},
                 {"startup", "ns_low"},
                 {"startup", "ns_high"},
                 {"typesetting", "ns"},
                 {"typesetting", "ns_low"},
                 {"typesetting", "ns_high"},
                 {"typesetting", "pages_per_second"}};
  document_table(document, FOR_CSV, "%s", "");
  table_column(document, COLUMN_TEXT, "engine");
  table_column(document, COLUMN_TEXT, "version");
  table_column(document, COLUMN_NUMBER, "pages");
  for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
    table_column(document, COLUMN_NUMBER, "%s_%s", figures[figure].time, figures[figure].key);
  size_t index = 0;
  const json_t *engine = NULL;
  json_array_foreach(engines, index, engine) {
    table_text(document, "%s", json_text_at(engine, "label"));
    table_text(document, "%s", json_text_at(engine, "version"));
    table_number(document, json_figure_at(engine, "pages"), 0);
    for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
      table_number(document, time_figure(engine, figures[figure].time, figures[figure].key), 0);
  }
}

static void present_comparisons(const json_t *comparisons, Document *document) {
  if (!json_array_size(comparisons)) return;
  document_table(document, FOR_READING, "The peer's time over tsbench's");
  table_column(document, COLUMN_TEXT, "peer");
  table_column(document, COLUMN_TEXT, "over");
  table_column(document, COLUMN_NUMBER, "whole");
  table_column(document, COLUMN_NUMBER, "start-up");
  table_column(document, COLUMN_NUMBER, "without it");
  table_column(document, COLUMN_NUMBER, "95%% interval");
  static const char *const times[] = {"whole", "startup", "typesetting"};
  size_t index = 0;
  const json_t *pair = NULL;
  json_array_foreach(comparisons, index, pair) {
    table_text(document, "%s", json_text_at(pair, "peer"));
    table_text(document, "%s", json_text_at(pair, "tsbench"));
    Estimate ratio = {0};
    for (size_t time = 0; time < COUNT_OF(times); time++) {
      ratio = ratio_from_json(json_object_get(pair, times[time]));
      table_figure(document, ratio.value, "%.*f×", ratio.value < 10 ? 2 : 1, ratio.value);
    }
    const int decimals = ratio.value < 10 ? 2 : 1;
    table_figure(document, ratio.low, "%.*f–%.*f", decimals, ratio.low, decimals, ratio.high);
  }
}

static void present_differences(const json_t *engine, Document *document) {
  Buffer text = {0};
  size_t index = 0;
  const json_t *difference = NULL;
  json_array_foreach(json_object_get(engine, "differences"), index, difference) {
    if (json_is_string(difference))
      buffer_format(&text, "%s%s", text.length ? "; " : "", json_string_value(difference));
  }
  if (text.length) document_note(document, "%s: %s.", json_text_at(engine, "label"), text.bytes);
  document->failed |= text.failed;
  buffer_free(&text);
}

void race_present(const json_t *result, Document *document) {
  const json_t *const engines = json_object_get(result, "engines");
  present_text(json_array_get(json_object_get(result, "texts"), 0), document);
  document_note(document, "Whole processes, timed by hyperfine. Pages are %s.",
                json_is_true(json_object_get(result, "pdf")) ? "written as PDF"
                                                             : "built and discarded");
  present_engines(engines, document);
  present_csv(engines, document);
  present_comparisons(json_object_get(result, "comparisons"), document);
  present_rounds(result, document);
  size_t index = 0;
  const json_t *item = NULL;
  if (json_array_size(json_object_get(result, "comparisons")))
    document_heading(document, "Where a peer's work differs");
  json_array_foreach(engines, index, item) present_differences(item, document);
  json_array_foreach(json_object_get(result, "skipped"), index, item) {
    document_warning(document, "skipped %s: %s.", json_text_at(item, "label"),
                     json_text_at(item, "reason"));
  }
}
