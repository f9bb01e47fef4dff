#include "engine/output/pdf/objects.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A stream's own buffer would make a system call for nearly every page.
enum { WRITTEN_AT_ONCE_BYTES = 64 << 10 };

static void flush(PdfFile *file) {
  const Buffer *const unwritten = &file->unwritten;
  file->out_of_memory |= unwritten->failed;
  if (unwritten->length && !file->write_errno &&
      fwrite(unwritten->bytes, 1, unwritten->length, file->stream) != unwritten->length)
    file->write_errno = errno ? errno : EIO;
  buffer_clear(&file->unwritten);
}

static void write_bytes(PdfFile *file, const void *bytes, size_t length) {
  file->length += length;
  if (!file->stream) return;
  buffer_append(&file->unwritten, bytes, length);
  if (file->unwritten.length >= WRITTEN_AT_ONCE_BYTES) flush(file);
}

static void write_text(PdfFile *file, const char *text) {
  write_bytes(file, text, strlen(text));
}

__attribute__((format(printf, 2, 0))) static void write_list(PdfFile *file, const char *format,
                                                             va_list arguments) {
  char *text = NULL;
  const int length = vasprintf(&text, format, arguments);
  if (length < 0) {
    file->out_of_memory = true;
    return;
  }
  write_bytes(file, text, (size_t)length);
  free(text);
}

PRINTF_LIKE(2) static void write_format(PdfFile *file, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_list(file, format, arguments);
  va_end(arguments);
}

void pdf_file_start(PdfFile *file, FILE *stream) {
  *file = (PdfFile){.stream = stream, .compressor = compressor_new()};
  file->out_of_memory = !file->compressor;
  // The comment's high bytes mark the file as binary.
  write_text(file, "%PDF-1.7\n%\xF4\xF3\xE2\xEE\n");
}

ObjectNumber pdf_reserve(PdfFile *file) {
  file->out_of_memory |= !ARRAY_PUSH(&file->offsets, 0);
  return (ObjectNumber)file->offsets.count;
}

static void begin_object(PdfFile *file, ObjectNumber number) {
  if (!file->out_of_memory) file->offsets.items[number - 1] = file->length;
  write_format(file, "%u 0 obj\n<<", number);
}

void pdf_dictionary(PdfFile *file, ObjectNumber number, const char *format, ...) {
  begin_object(file, number);
  va_list arguments;
  va_start(arguments, format);
  write_list(file, format, arguments);
  va_end(arguments);
  write_text(file, ">>\nendobj\n");
}

static ObjectNumber write_compressed(PdfFile *file, const char *entries) {
  const ObjectNumber number = pdf_reserve(file);
  if (file->out_of_memory) return number;
  begin_object(file, number);
  write_format(file, "%s/Filter/FlateDecode/Length %zu>>\nstream\n", entries,
               file->compressed.length);
  write_bytes(file, file->compressed.bytes, file->compressed.length);
  write_text(file, "\nendstream\nendobj\n");
  return number;
}

ObjectNumber pdf_stream(PdfFile *file, const char *entries, const void *bytes, size_t length) {
  file->out_of_memory |= !compress_alone(file->compressor, bytes, length, &file->compressed);
  return write_compressed(file, entries);
}

ObjectNumber pdf_page_stream(PdfFile *file, const Buffer *contents) {
  file->out_of_memory |= contents->failed || !compress_page(file->compressor, buffer_text(contents),
                                                            contents->length, &file->compressed);
  return write_compressed(file, "");
}

ObjectNumber pdf_buffer_stream(PdfFile *file, const char *entries, const Buffer *contents) {
  file->out_of_memory |= contents->failed;
  return pdf_stream(file, entries, buffer_text(contents), contents->length);
}

void pdf_file_end(PdfFile *file, ObjectNumber catalog, ObjectNumber information) {
  const uint64_t start = file->length;
  write_format(file, "xref\n0 %zu\n0000000000 65535 f \n", file->offsets.count + 1);
  for (size_t index = 0; index < file->offsets.count; index++)
    write_format(file, "%010" PRIu64 " 00000 n \n", file->offsets.items[index]);
  write_format(file,
               "trailer\n<</Size %zu/Root %u 0 R/Info %u 0 R>>\nstartxref\n%" PRIu64 "\n%%%%EOF\n",
               file->offsets.count + 1, catalog, information, start);
  flush(file);
  if (file->stream && !file->write_errno && fflush(file->stream) != 0) file->write_errno = errno;
}

bool pdf_file_check(const PdfFile *file, Error *error) {
  const uint64_t largest_offset = 9999999999;
  if (file->out_of_memory) return error_out_of_memory(error);
  if (file->length > largest_offset) return error_set(error, "the PDF would be over 10 GB");
  return !file->write_errno ||
         error_set(error, "cannot write the PDF: %s", strerror(file->write_errno));
}

void pdf_file_free(PdfFile *file) {
  free(file->compressor);
  buffer_free(&file->compressed);
  buffer_free(&file->unwritten);
  free(file->offsets.items);
}
