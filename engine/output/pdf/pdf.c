#include "engine/output/pdf/pdf.h"

#include "engine/output/pdf/canvas.h"

#include <stdlib.h>

enum { MARGIN_MILLIPOINTS = 72000 };

struct Pdf {
  PdfFile file;
  Canvas canvas;
  ObjectNumber page_tree, resources;
  ARRAY(ObjectNumber) pages;
};

Pdf *pdf_new(FILE *stream, Error *error) {
  Pdf *const pdf = calloc(1, sizeof *pdf);
  if (!pdf) {
    error_out_of_memory(error);
    return NULL;
  }
  pdf_file_start(&pdf->file, stream);
  pdf->page_tree = pdf_reserve(&pdf->file);
  pdf->resources = pdf_reserve(&pdf->file);
  if (pdf_file_check(&pdf->file, error)) return pdf;
  pdf_free(pdf);
  return NULL;
}

void pdf_free(Pdf *pdf) {
  if (!pdf) return;
  free_encoded_fonts(&pdf->canvas);
  free_colour_stacks(&pdf->canvas);
  subsets_free(&pdf->canvas.subsets);
  buffer_free(&pdf->canvas.content);
  pdf_file_free(&pdf->file);
  free(pdf->pages.items);
  free(pdf);
}

static bool draw_page(Canvas *canvas, const Page *page, Error *error) {
  buffer_clear(&canvas->content);
  resume_colours(canvas);
  size_t drawn = 0;
  for (size_t index = 0; index < page->marks.count; index++) {
    const PlacedMark *const mark = &page->marks.items[index];
    if (mark->kind >= MARK_BOX) continue;
    if (!draw_glyphs(canvas, page, drawn, mark->glyphs_before, error)) return false;
    drawn = mark->glyphs_before;
    draw_mark(canvas, mark);
  }
  if (!draw_glyphs(canvas, page, drawn, page->glyphs.count, error)) return false;
  canvas_set_text_mode(canvas, false);
  draw_outlines(canvas, page);
  return true;
}

bool pdf_add_page(void *context, Page *page, Error *error) {
  Pdf *const pdf = context;
  Canvas *const canvas = &pdf->canvas;
  canvas->left = MARGIN_MILLIPOINTS;
  canvas->top = MARGIN_MILLIPOINTS + to_millipoints(page->height > 0 ? page->height : 0);
  if (!draw_page(canvas, page, error)) return false;

  char size[2 * LONGEST_NUMBER + 1];
  const millipoints width =
      canvas_x(canvas, page->width > 0 ? page->width : 0) + MARGIN_MILLIPOINTS;
  *put_length(put_length(size, width), canvas->top + MARGIN_MILLIPOINTS) = '\0';
  const ObjectNumber contents = pdf_page_stream(&pdf->file, &canvas->content);
  const ObjectNumber number = pdf_reserve(&pdf->file);
  pdf_dictionary(&pdf->file, number,
                 "/Type/Page/Parent %u 0 R/Resources %u 0 R/MediaBox[0 0 %s]/Contents %u 0 R",
                 pdf->page_tree, pdf->resources, size, contents);
  pdf->file.out_of_memory |= !ARRAY_PUSH(&pdf->pages, number);
  return pdf_file_check(&pdf->file, error);
}

static bool write_fonts(Pdf *pdf, Error *error) {
  Buffer names = {0};
  bool written = true;
  for (const Subset *subset = pdf->canvas.subsets.newest; written && subset;
       subset = subset->older) {
    const ObjectNumber number = pdf_reserve(&pdf->file);
    buffer_format(&names, "/F%u %u 0 R", subset->number, number);
    written = subset_embed(subset, &pdf->file, number, error);
  }
  pdf_dictionary(&pdf->file, pdf->resources, "/Font<<%s>>", buffer_text(&names));
  pdf->file.out_of_memory |= names.failed;
  buffer_free(&names);
  return written;
}

static void write_page_tree(Pdf *pdf) {
  Buffer kids = {0};
  for (size_t index = 0; index < pdf->pages.count; index++)
    buffer_format(&kids, "%u 0 R\n", pdf->pages.items[index]);
  pdf_dictionary(&pdf->file, pdf->page_tree, "/Type/Pages/Count %zu/Kids[%s]", pdf->pages.count,
                 buffer_text(&kids));
  pdf->file.out_of_memory |= kids.failed;
  buffer_free(&kids);
}

bool pdf_finish(Pdf *pdf, Error *error) {
  if (!pdf->pages.count) return error_set(error, "there are no pages to put in the PDF");
  if (!write_fonts(pdf, error)) return false;
  write_page_tree(pdf);
  PdfFile *const file = &pdf->file;
  const ObjectNumber catalog = pdf_reserve(file), information = pdf_reserve(file);
  pdf_dictionary(file, catalog, "/Type/Catalog/Pages %u 0 R", pdf->page_tree);
  pdf_dictionary(file, information, "/Producer(tsbench " TSBENCH_VERSION ")");
  pdf_file_end(file, catalog, information);
  return pdf_file_check(file, error);
}

uint64_t pdf_bytes(const Pdf *pdf) {
  return pdf->file.length;
}
