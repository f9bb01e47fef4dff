#include "bench/job/job.h"

#include <inttypes.h>

enum { OWN_DUMP };
enum { DUMP_LINES, DUMP_DIGEST };

typedef struct {
  uint64_t digest, pages;
} Receiver;

static void print_line(void *context, const char *text, size_t length, scaled_sum width) {
  (void)context;
  fwrite(text, 1, length, stdout);
  printf("\t%" PRId64 "\n", width);
}

static void print_paragraph_end(void *context) {
  (void)context;
  putchar('\n');
}

static void print_message(void *context, const char *text, size_t length) {
  (void)context;
  fprintf(stderr, "%.*s\n", (int)length, text);
}

static bool receive_page(void *context, Page *page, Error *error) {
  (void)error;
  Receiver *const receiver = context;
  receiver->digest = page_digest(page, receiver->digest);
  return true;
}

static void count_page(void *context, uint32_t lines) {
  (void)lines;
  ((Receiver *)context)->pages++;
}

static bool typeset(const Job *job, Error *error) {
  const OptionValue *const dump = &job->arguments->own[OWN_DUMP];
  const bool dumps_lines = dump->given && dump->number == DUMP_LINES;
  const bool dumps_digest = dump->given && dump->number == DUMP_DIGEST;
  Receiver receiver = {0};
  const Marks marks = {.context = &receiver, .page = count_page};
  const Output output = {.context = &receiver,
                         .page = dumps_digest ? receive_page : NULL,
                         .line = dumps_lines ? print_line : NULL,
                         .paragraph_end = dumps_lines ? print_paragraph_end : NULL,
                         .message = print_message};
  Typesetter typesetter;
  const bool done = typesetter_open(&typesetter, job, &job->arguments->config, false, error) &&
                    engine_run(typesetter.engine, &job->text, &marks, &output, error);
  typesetter_close(&typesetter);
  if (!done) return false;
  job_warn(job);
  if (dumps_digest) printf("%016" PRIx64 "\n", receiver.digest);
  if (!dump->given)
    printf("%s: %zu paragraphs, %" PRIu64 " pages\n", job->text.name, job->text.paragraph_count,
           receiver.pages);
  return true;
}

static Status run(const Arguments *arguments, Error *error) {
  Job job;
  const bool done =
      job_open(&job, arguments, arguments->operands.items[0], error) && typeset(&job, error);
  job_close(&job);
  return status_of(done);
}

const Command command_typeset = {
    .name = "typeset",
    .summary = "typeset a text once, and measure nothing",
    .usage = "[KNOBS] TEXT [--dump lines|digest]",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes = TAKES_KNOBS | TAKES_TEXT | TAKES_PLUGINS,
    .options = {[OWN_DUMP] = {"dump", VALUE_CHOICE, NULL,
                              "print each line and its width, or the digest",
                              CHOICES("lines", "digest")}},
    .examples = {{"typeset english.txt --hsize 200pt --dump lines", "see where the lines break"}},
    .run = run,
};
