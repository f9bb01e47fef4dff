// Whole documents with their PDF, timed with ever more of what surrounds the pages.
#include "bench/growth/resized_text.h"
#include "bench/micro/experiments/list.h"
#include "engine/output/pdf/pdf.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_PAGES = 1000, GROWTH = 10, PAGE_PARAGRAPHS = 7, PARAGRAPH_CHARACTERS = 470 };

typedef enum { PAGES_ALONE, WITH_FINISH, WITH_PRECOMPILED, WITH_PARSED, SPAN_COUNT } Span;

static const char *const labels[SPAN_COUNT] = {"pages alone", "and finishing the PDF",
                                               "and start-up, precompiled", "and start-up, parsed"};

typedef struct {
  const Job *job;
  Text text;
  uint32_t pages;
  FILE *image; // the precompiled patterns
  size_t image_bytes;
} Workload;

// One document on its way, and what it owns.
typedef struct {
  Probe *probe;
  FontSet *fonts;
  Patterns *parsed, precompiled;
  void *image;
  Engine *engine;
  Pdf *pdf;
  uint32_t pages;
} Launch;

static bool receive_page(void *context, Page *page, Error *error) {
  Launch *const run = context;
  run->pages++;
  if (run->probe->is_check) run->probe->result = page_digest(page, run->probe->result);
  return pdf_add_page(run->pdf, page, error);
}

static const Patterns *map_patterns(const Workload *workload, Launch *run, Error *error) {
  void *const image =
      mmap(NULL, workload->image_bytes, PROT_READ, MAP_PRIVATE, fileno(workload->image), 0);
  run->image = image == MAP_FAILED ? NULL : image;
  run->precompiled = *workload->job->patterns; // for its minima
  run->precompiled.automaton = run->image ? automaton_view(image) : NULL;
  if (run->precompiled.automaton) return &run->precompiled;
  error_out_of_memory(error);
  return NULL;
}

// The spans that leave start-up out borrow fonts and patterns that have been used before.
static bool start_up(const Workload *workload, Span span, Launch *run, Error *error) {
  FontSet *fonts = workload->job->fonts;
  const Patterns *patterns = workload->job->patterns;
  if (span == WITH_PRECOMPILED) patterns = map_patterns(workload, run, error);
  if (span == WITH_PARSED) patterns = run->parsed = patterns_open(NULL, NULL, error);
  if (span >= WITH_PRECOMPILED)
    fonts = run->fonts = font_set_open(&(FontOptions){.size = DEFAULT_SIZE}, error);
  if (!fonts || !patterns) return false;
  const EngineOptions options = {
      .storage.layout = LAYOUT_ID_tex, .passes = PASSES_FUSED, .hsize = DEFAULT_HSIZE};
  run->engine = engine_new(&options, fonts, patterns, error);
  run->pdf = run->engine ? pdf_new(NULL, error) : NULL;
  return run->pdf != NULL;
}

static bool typeset(const Workload *workload, Span span, Launch *run, Error *error) {
  if (span >= WITH_PRECOMPILED) probe_start(run->probe);
  if (!start_up(workload, span, run, error)) return false;
  if (span < WITH_PRECOMPILED) probe_start(run->probe);
  if (!engine_run(run->engine, &workload->text, NULL, &(Output){run, .page = receive_page}, error))
    return false;
  if (span == PAGES_ALONE) probe_stop(run->probe);
  if (!pdf_finish(run->pdf, error)) return false;
  if (span != PAGES_ALONE) probe_stop(run->probe);
  run->probe->result += pdf_bytes(run->pdf);
  return run->pages == workload->pages ||
         error_set(error, "startup: the text made %u pages, not %u", run->pages, workload->pages);
}

static bool run_documents(const Contender *contender, Probe *probe, Error *error) {
  const Workload *const workload = contender->context;
  bool done = true;
  for (uint32_t lap = 0; done && lap < probe->laps; lap++) {
    Launch run = {.probe = probe};
    done = typeset(workload, (Span)contender->choice, &run, error);
    if (run.pdf) pdf_free(run.pdf);
    engine_free(run.engine);
    if (run.fonts) font_set_free(run.fonts);
    patterns_free(run.parsed);
    automaton_free(run.precompiled.automaton);
    if (run.image) munmap(run.image, workload->image_bytes);
  }
  return done;
}

static bool precompile(Workload *workload, Error *error) {
  Buffer image = {0};
  automaton_save(workload->job->patterns->automaton, &image);
  workload->image = tmpfile();
  workload->image_bytes = image.length;
  const bool done = (!image.failed && workload->image &&
                     fwrite(image.bytes, image.length, 1, workload->image) == 1 &&
                     fflush(workload->image) == 0) ||
                    error_set(error, "cannot save the compiled patterns: %s", strerror(errno));
  buffer_free(&image);
  return done;
}

static bool measure(const Lab *lab, json_t *panel, Workload *workload) {
  Text *const text = &workload->text;
  bool done = text_resized(text, &lab->job->text, workload->pages * PAGE_PARAGRAPHS,
                           PARAGRAPH_CHARACTERS, lab->error);
  for (size_t index = PAGE_PARAGRAPHS; index < text->paragraph_count; index += PAGE_PARAGRAPHS)
    text->paragraphs[index].flags |= PARAGRAPH_STARTS_PAGE;
  Race race = {workload->pages, 1, .items_per_lap = workload->pages};
  for (Span span = 0; span < SPAN_COUNT; span++)
    race_enter(&race, (Contender){labels[span], run_documents, workload, .choice = span});
  done = done && lab_race(lab, panel, &race);
  for (Span span = 0; span < SPAN_COUNT; span++) {
    json_t *const entry = race.contenders[span].entry;
    entry_figure(entry, "pages/s", 1e9 / json_figure_at(entry, "ns"));
  }
  text_free(text);
  return done;
}

bool experiment_startup(const Lab *lab) {
  json_t *const panel =
      lab_panel(lab, "A page's time, with start-up and finishing the PDF", "page", "pages");
  panel_note(panel, "The layout is tex, with fused passes. Start-up opens the fonts and the "
                    "patterns, precompiled or parsed; `peers` also times starting the process.");
  Workload workload = {.job = lab->job, .pages = 1};
  bool done = precompile(&workload, lab->error);
  const uint32_t most_pages = lab->is_quick ? 1 : MOST_PAGES;
  for (; done && workload.pages <= most_pages; workload.pages *= GROWTH)
    done = measure(lab, panel, &workload);
  if (workload.image) fclose(workload.image);
  return done;
}
