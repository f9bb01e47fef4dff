#include "base/files.h"
#include "bench/cli/settings.h"
#include "bench/job/trial.h"

#include <inttypes.h>
#include <string.h>

enum { OWN_OUTPUT, OWN_OUTLINES, OWN_DUMP };
enum { DUMP_LINES, DUMP_DIGEST };

static void print_line(void *context, const char *text, size_t length, scaled_sum width) {
  (void)context;
  fwrite(text, 1, length, stdout);
  printf("\t%" PRId64 "\n", width);
}

static void print_paragraph_end(void *context) {
  (void)context;
  putchar('\n');
}

static bool digest_page(void *context, Page *page, Error *error) {
  (void)error;
  uint64_t *const digest = context;
  *digest = page_digest(page, *digest);
  return true;
}

typedef struct {
  uint64_t pages;
  Counters counters;
} Tally;

static void count_page(void *context, uint32_t lines) {
  (void)lines;
  ((Tally *)context)->pages++;
}

static void take_counters(void *context, const Typesetter *typesetter) {
  engine_counters(typesetter->engine, &((Tally *)context)->counters);
}

static void print_summary(const Trial *trial, const Tally *tally, const char *pdf_path) {
  const Job *const job = trial->job;
  printf("%s%s: ", job_text_name(job), job->is_bundled ? " (bundled)" : "");
  if (job->text.format != FORMAT_TEX)
    printf("%s, ", format_plural((double)job->text.paragraph_count, "paragraph").text);
  fputs(format_plural((double)tally->pages, "page").text, stdout);
  if (pdf_path)
    printf(", written to %s (%s)", pdf_path, format_bytes((double)trial->pdf_bytes).text);
  if (tally->counters.overfull_lines)
    printf("; %s", format_plural((double)tally->counters.overfull_lines, "overfull line").text);
  putchar('\n');
}

static bool typeset(const Arguments *arguments, const Job *job, OutputFile *pdf, Error *error) {
  const OptionValue *const own = arguments->own;
  const bool dumps_lines = own[OWN_DUMP].given && own[OWN_DUMP].number == DUMP_LINES;
  const bool dumps_digest = own[OWN_DUMP].given && own[OWN_DUMP].number == DUMP_DIGEST;
  const bool is_silent = own[OWN_DUMP].given || pdf->stream == stdout;
  Config config = arguments->config;
  if (pdf->stream) config.values[KNOB_BACKEND] = BACKEND_PDF;
  uint64_t digest = 0;
  Tally tally = {0};
  Trial trial = {.job = job,
                 .config = &config,
                 .speaks = true,
                 .marks = {.context = &tally, .page = count_page},
                 .end = take_counters,
                 .output = {.context = &digest,
                            .page = dumps_digest ? digest_page : NULL,
                            .outlines = own[OWN_OUTLINES].given,
                            .line = dumps_lines ? print_line : NULL,
                            .paragraph_end = dumps_lines ? print_paragraph_end : NULL},
                 .pdf_stream = pdf->stream};
  if (!trial_run(&trial, error) || (pdf->stream && !output_commit(pdf, error))) return false;
  job_warn(job);
  if (dumps_digest) printf("%016" PRIx64 "\n", digest);
  if (!is_silent)
    print_summary(&trial, &tally, own[OWN_OUTPUT].text);
  else if (tally.counters.overfull_lines)
    fprintf(stderr, "tsbench: warning: %s: %s\n", job_text_name(job),
            format_plural((double)tally.counters.overfull_lines, "overfull line").text);
  return true;
}

static bool open_pdf(const OptionValue *own, OutputFile *pdf, Error *error) {
  const char *const path = own[OWN_OUTPUT].text;
  if (!path) return !own[OWN_OUTLINES].given || error_set(error, "--outlines needs -o OUT.pdf");
  if (own[OWN_DUMP].given && strcmp(path, "-") == 0)
    return error_set(error, "the PDF and --dump cannot both go to standard output");
  return output_open(pdf, path, error);
}

static Status run(const Arguments *arguments, Error *error) {
  Job job;
  OutputFile pdf = {0};
  const bool done = job_open(&job, job_settings(arguments), arguments->operands.items[0], error) &&
                    arguments_check_output(arguments, arguments->own[OWN_OUTPUT].text, error) &&
                    open_pdf(arguments->own, &pdf, error) && typeset(arguments, &job, &pdf, error);
  output_discard(&pdf);
  job_close(&job);
  return status_of(done);
}

const Command command_typeset = {
    .name = "typeset",
    .summary = "typeset a text once, and measure nothing",
    .usage = "[KNOBS] TEXT [-o OUT.pdf] [--dump lines]",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_KNOBS | TAKES_TEXT | TAKES_PLUGINS,
    .options = {[OWN_OUTPUT] = {"output", VALUE_FILE, "OUT.pdf", "write the pages as PDF",
                                .letter = 'o'},
                [OWN_OUTLINES] = {"outlines", VALUE_NONE, NULL,
                                  "draw boxes, glue, kerns and discretionaries in it"},
                [OWN_DUMP] = {"dump", VALUE_CHOICE, NULL,
                              "print each line and its width, or the digest",
                              CHOICES("lines", "digest")}},
    .examples = {{"typeset japanese.txt -o japanese.pdf", "see the pages that are measured"},
                 {"typeset english.txt --hsize 200pt --dump lines", "see where the lines break"},
                 {"typeset book.txt --plugin my.lua --outlines -o book.pdf",
                  "see the nodes that a plugin leaves"}},
    .run = run,
};
