#include "bench/export/export.h"

#include "bench/export/gnuplot.h"
#include "bench/report/result.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { OPEN_TABLE_ROWS = 60 }; // a longer table starts folded

static const char page_head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff;"
    " max-width: 64em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }\n"
    "h1 { font-size: 1.6em } h2 { font-size: 1.2em; margin-top: 1.6em }\n"
    "h3, summary { font-size: 1em; font-weight: 600; margin: 1.2em 0 .3em }\n"
    "p { margin: .4em 0 } figure { margin: 1.5em 0 } svg { max-width: 100%; height: auto }\n"
    ".warning { border-left: 4px solid #e69f00; background: #fdf5e3; padding: .3em .8em }\n"
    "pre { white-space: pre-wrap; background: #f5f5f5; padding: .5em .8em }\n"
    ".scroll { overflow-x: auto; margin: .6em 0 1em }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2em .7em; text-align: left; border-bottom: 1px solid #e2e2e2 }\n"
    "th { border-bottom-color: #777 } .number { text-align: right }\n"
    "td.number { white-space: nowrap }\n"
    "td.bar { width: 12em; min-width: 6em } .bar div { height: .8em; background: #0072b2 }\n"
    "</style>\n";

static const char *const column_attributes[] = {
    [COLUMN_TEXT] = "", [COLUMN_NUMBER] = " class=\"number\"", [COLUMN_BAR] = " class=\"bar\""};

static void write_element(const char *name, const char *attributes, const char *text,
                          FILE *stream) {
  fprintf(stream, "<%s%s>", name, attributes);
  for (; *text; text++) {
    if (strchr("<>&", *text))
      fputs(*text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;", stream);
    else
      fputc(iscntrl((unsigned char)*text) && *text != '\n' ? ' ' : *text, stream);
  }
  fprintf(stream, "</%s>", name);
}

static void write_bar(const TableCell *cell, FILE *stream) {
  const double width = fabs(cell->value - cell->start);
  fputs("<td class=\"bar\">", stream);
  if (isfinite(width))
    fprintf(stream, "<div style=\"margin-left: %.1f%%; width: %.1f%%\"></div>",
            100 * fmin(cell->start, cell->value), 100 * width);
  fputs("</td>", stream);
}

// With no cells, the row of titles.
static void write_row(const Block *table, const TableCell *cells, FILE *stream) {
  fputs("<tr>", stream);
  for (size_t index = 0; index < table->columns.count; index++) {
    const Column *const column = &table->columns.items[index];
    if (cells && column->kind == COLUMN_BAR)
      write_bar(&cells[index], stream);
    else
      write_element(cells ? "td" : "th", column_attributes[column->kind],
                    cells ? cells[index].text : column->title, stream);
  }
  fputs("</tr>\n", stream);
}

static void write_table(const Block *table, FILE *stream) {
  const size_t rows = table_row_count(table);
  const bool is_folded = rows > OPEN_TABLE_ROWS;
  if (is_folded) {
    fputs("<details>", stream);
    write_element("summary", "", *table->text ? table->text : "Table", stream);
  } else if (*table->text) {
    write_element("h3", "", table->text, stream);
  }
  fputs("<div class=\"scroll\"><table>\n", stream);
  write_row(table, NULL, stream);
  for (size_t row = 0; row < rows; row++)
    write_row(table, &table->cells.items[row * table->columns.count], stream);
  fputs(is_folded ? "</table></div></details>" : "</table></div>", stream);
}

static void write_document(const Document *document, FILE *stream) {
  for (size_t index = 0; index < document->blocks.count; index++) {
    const Block *const block = &document->blocks.items[index];
    switch (block->kind) {
    case BLOCK_HEADING: write_element("h2", "", block->text, stream); break;
    case BLOCK_NOTE: write_element("p", "", block->text, stream); break;
    case BLOCK_WARNING: write_element("p", " class=\"warning\"", block->text, stream); break;
    case BLOCK_LINES: write_element("pre", "", block->text, stream); break;
    case BLOCK_TABLE:
      if (block->use & FOR_READING) write_table(block, stream);
      break;
    }
    fputc('\n', stream);
  }
}

static bool write_chart(const Charts *charts, size_t index, FILE *stream, Error *error) {
  Buffer image = {0};
  const bool done = gnuplot_draw(charts, index, CHART_SVG, &image, error);
  const char *const element = strstr(buffer_text(&image), "<svg"); // after the XML declaration
  if (done && element) fprintf(stream, "<figure>%s</figure>\n", element);
  buffer_free(&image);
  return done;
}

static bool write_charts(const json_t *result, FILE *stream, Error *error) {
  Charts charts = {0};
  bool done = charts_of_result(result, &charts, error);
  Error absence;
  if (done && charts.list.count && !gnuplot_check(&absence)) {
    write_element("p", " class=\"warning\"", absence.message, stream);
    fprintf(stderr, "tsbench: warning: %s\n", absence.message);
  } else {
    for (size_t index = 0; done && index < charts.list.count; index++)
      done = write_chart(&charts, index, stream, error);
  }
  charts_free(&charts);
  return done;
}

bool export_html(const json_t *result, const Document *document, FILE *stream, Error *error) {
  Buffer title = {0};
  buffer_format(&title, "tsbench %s %s", json_text_at(result, "command"), chart_subject(result));
  const bool has_flames = json_object_get(result, "document");
  fputs(page_head, stream);
  fprintf(stream,
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'%s\">\n",
          has_flames ? "; script-src 'unsafe-inline'" : "");
  write_element("title", "", buffer_text(&title), stream);
  write_element("h1", "", buffer_text(&title), stream);
  buffer_free(&title);
  if (!write_charts(result, stream, error) || (has_flames && !export_flames(result, stream, error)))
    return false;
  write_document(document, stream);
  fputs("</html>\n", stream);
  return true;
}
