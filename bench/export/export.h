// A report for other readers than the terminal. Whoever closes the stream checks it for errors.
#pragma once

#include "bench/export/charts.h"
#include "bench/report/document.h"

// The tables that are FOR_CSV, under one row of titles, with unrounded figures (RFC 4180).
void export_csv(const Document *document, FILE *stream);
void export_markdown(const Document *document, FILE *stream);
// One page that needs no other file. Without gnuplot it has no charts, and says so.
bool export_html(const json_t *result, const Document *document, FILE *stream, Error *error);
// A part of that page: the flame graph of a document's profile.
bool export_flames(const json_t *result, FILE *stream, Error *error);

// Refuses a name whose suffix is no chart format, and a system with no gnuplot. "-" is SVG.
bool export_chart_check(const char *path, Error *error);
// The result's first chart, in the format that `path` names.
bool export_chart(const json_t *result, const char *path, FILE *stream, Error *error);

// Adds where a result came from: its command line, date, machine and versions.
void export_describe_origin(const json_t *result, Document *document);
