// A run's "pages" are most of a result, so in memory each is packed as one string of JSON, which
// takes a sixth of the object's room. A loaded result has the objects themselves.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

// Takes the page over. False when memory runs out.
bool pages_append(json_t *pages, json_t *page);
size_t run_page_count(const json_t *run);
// A new reference to the page's object; NULL past the last page.
json_t *run_page(const json_t *run, size_t index);

// Writes a result as indented JSON, with a line for each packed page.
bool result_write(const json_t *result, FILE *stream);
