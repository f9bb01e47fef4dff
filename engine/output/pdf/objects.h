// The file structure of a PDF: numbered objects, compressed streams and the table that finds them.
#pragma once

#include "base/array.h"
#include "engine/output/pdf/compressor.h"

#include <stdio.h>

typedef uint32_t ObjectNumber;

// Failures are sticky: pdf_file_check reports the first.
typedef struct {
  FILE *stream;
  uint64_t length;
  ARRAY(uint64_t) offsets; // by object number, from 1
  Compressor *compressor;
  Buffer compressed, unwritten;
  int write_errno;
  bool out_of_memory;
} PdfFile;

void pdf_file_start(PdfFile *file, FILE *stream);
void pdf_file_end(PdfFile *file, ObjectNumber catalog, ObjectNumber information);
bool pdf_file_check(const PdfFile *file, Error *error);
void pdf_file_free(PdfFile *file);

// A number for an object that is written later.
ObjectNumber pdf_reserve(PdfFile *file);

// Writes a dictionary, of which `format` gives the entries.
void pdf_dictionary(PdfFile *file, ObjectNumber number, const char *format, ...) PRINTF_LIKE(3);

// Compresses and writes a stream, whose dictionary also gets `entries`.
ObjectNumber pdf_stream(PdfFile *file, const char *entries, const void *bytes, size_t length);
ObjectNumber pdf_buffer_stream(PdfFile *file, const char *entries, const Buffer *contents);
ObjectNumber pdf_page_stream(PdfFile *file, const Buffer *contents);
