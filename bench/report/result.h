// A command's result is one JSON value, from which every report is drawn. See docs/formats.md.
#pragma once

#include "bench/cli/settings.h"

enum { RESULT_FORMAT = 1 };

// Refuses an unwritable --json, --csv, --markdown, --chart or --html. Call it before measuring.
bool result_check_outputs(const Arguments *arguments, Error *error);
// A new result with its format, command, command line, date, machine and versions.
json_t *result_new(const Arguments *arguments);
// Prints the result through its command's `present`, unless an export takes standard output, and
// writes the exports that were asked for.
bool result_publish(const Arguments *arguments, const json_t *result, Error *error);
// The whole of a command with one text: `measure` fills a new result, which is then published.
// `has_finding` may be NULL.
Status result_of_job(const Arguments *arguments,
                     bool (*measure)(const Arguments *arguments, const Job *job, json_t *result,
                                     Error *error),
                     bool (*has_finding)(const json_t *result), Error *error);
// Reads a saved result, refusing a damaged or newer one. NULL after an error.
json_t *result_load(const char *path, Error *error);

// What a result says of a text: its name, size, hash and page settings.
json_t *result_describe_text(const Job *job);

// A string for any bytes, such as a file's name: what is not UTF-8 becomes U+FFFD.
json_t *json_text(const char *bytes);
// A number, whole if it can be; null for NAN, which stands for a figure that was not measured.
json_t *json_figure(double value);
// These read a member whatever the file holds: NAN or "" if it is missing or of another type.
// A missing key that docs/ does not name ends the program, so a misspelt one cannot pass for a
// figure that was not measured.
double json_figure_at(const json_t *object, const char *key);
const char *json_text_at(const json_t *object, const char *key);
// For a name that is data, such as a counter's or a knob's.
double json_figure_named(const json_t *object, const char *name);
// Appends `value`, which it takes over, to the array at `key`, making that if need be.
bool json_append_at(json_t *object, const char *key, json_t *value);
