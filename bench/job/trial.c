#include "bench/job/trial.h"

#include "base/clock.h"
#include "bench/job/work_clock.h"
#include "engine/output/pdf/pdf.h"

// Stands between the engine and the trial's own output, to feed the back end too.
typedef struct {
  const Output *output;
  Pdf *pdf;
} Relay;

static bool relay_page(void *context, Page *page, Error *error) {
  const Relay *const relay = context;
  const Output *const output = relay->output;
  return (!output->page || output->page(output->context, page, error)) &&
         (!relay->pdf || pdf_add_page(relay->pdf, page, error));
}

static void print_message(void *context, const char *text, size_t length) {
  (void)context;
  fwrite(text, 1, length, stderr);
  fputc('\n', stderr);
}

static bool run_engine(Trial *trial, const Typesetter *typesetter, Pdf *pdf, Error *error) {
  Relay relay = {&trial->output, pdf};
  Output output = trial->output;
  output.context = &relay;
  output.page = pdf || output.page ? relay_page : NULL;
  output.message = trial->speaks ? print_message : NULL;
  const Text *const text = trial->text ? trial->text : &trial->job->text;

  const WorkClock start = work_clock_start();
  if (trial->begin) trial->begin(trial->marks.context, typesetter);
  if (!engine_run(typesetter->engine, text, &trial->marks, &output, error)) return false;
  if (trial->end) trial->end(trial->marks.context, typesetter);
  // While this thread is preempted the others go on, so its own time stands for nothing.
  trial->ns =
      config_has_threads(trial->config) ? clock_ns() - start.wall_ns : work_clock_ns(&start);

  if (!pdf) return true;
  const WorkClock last_page = work_clock_start();
  if (!pdf_finish(pdf, error)) return false;
  trial->finish_ns = work_clock_ns(&last_page);
  trial->pdf_bytes = pdf_bytes(pdf);
  return true;
}

bool trial_run(Trial *trial, Error *error) {
  const WorkClock start = work_clock_start();
  Typesetter typesetter;
  Pdf *pdf = NULL;
  bool done = typesetter_open(&typesetter, trial->job, trial->config, !trial->speaks, error);
  if (done && trial->config->values[KNOB_BACKEND] == BACKEND_PDF) {
    pdf = pdf_new(trial->pdf_stream, error);
    done = pdf != NULL;
  }
  trial->setup_ns = work_clock_ns(&start);
  done = done && run_engine(trial, &typesetter, pdf, error);
  if (pdf) pdf_free(pdf);
  typesetter_close(&typesetter);
  return done;
}
