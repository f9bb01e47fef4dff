// Writes pages as PDF, one at a time. The same pages always give the same bytes.
#pragma once

#include "engine/output/page.h"

#include <stdio.h>

typedef struct Pdf Pdf;

// With no stream, all the work is done and the bytes are only counted.
Pdf *pdf_new(FILE *stream, Error *error);
void pdf_free(Pdf *pdf);

// Fits Output.page, with the Pdf as its context.
bool pdf_add_page(void *context, Page *page, Error *error);

// The work after the last page: fonts, page tree and cross-references. The pages' font set must
// still be open.
bool pdf_finish(Pdf *pdf, Error *error);

uint64_t pdf_bytes(const Pdf *pdf);
