#include "engine/workspace.h"

#include "engine/mechanisms/scanner.h"

#include <stdlib.h>
#include <sys/mman.h>

// Its tables are read before they are written. A private page is then first the kernel's page of
// zeros, and replacing that interrupts every thread's core. A shared page is its own at once.
Workspace *workspace_new(bool is_among_threads) {
  if (!is_among_threads) return calloc(1, sizeof(Workspace));
  Workspace *const workspace =
      mmap(NULL, sizeof *workspace, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (workspace == MAP_FAILED) return NULL;
  workspace->is_mapped = true;
  return workspace;
}

static void set_joint(Engine *engine, size_t joint, GlueSpec spec) {
  glue_source_set(&engine->pool, &engine->workspace->joints[joint], spec);
  engine->workspace->joint_totals[joint] = (CandidateHalf){spec.width, spec.stretch, spec.shrink};
}

void workspace_size_joints(Engine *engine, scaled em) {
  enum { QUARTERS = 4 };
  engine->workspace->joint_em = em;
  set_joint(engine, JOINT_WORD_BREAK,
            (GlueSpec){.stretch = engine->fonts->fonts[MAIN_FONT]->size / QUARTERS});
  for (size_t joint = JOINT_KANJI_SKIP; joint < JOINT_LIMIT; joint++) {
    const JapaneseGlue *const glue = &japanese_glues[joint];
    const scaled_sum shrink = (scaled_sum)glue->shrink_quarters * em / QUARTERS + glue->shrink;
    set_joint(engine, joint,
              (GlueSpec){.width = (scaled)((scaled_sum)glue->natural_quarters * em / QUARTERS),
                         .stretch = glue->stretch,
                         .shrink = (scaled)shrink});
  }
}

void workspace_size_space(Engine *engine, const Font *font) {
  const GlueSource *const space = &engine->workspace->joints[JOINT_SPACE];
  if (space->spec.width != font->space || space->spec.stretch != font->space_stretch ||
      space->spec.shrink != font->space_shrink)
    set_joint(engine, JOINT_SPACE,
              (GlueSpec){font->space, font->space_stretch, font->space_shrink, 0, 0});
}

static size_t words_peak_bytes(const Workspace *workspace) {
  const size_t bytes = word_store_bytes(workspace->words);
  return bytes > workspace->words_peak_bytes ? bytes : workspace->words_peak_bytes;
}

void workspace_prepare_words(Engine *engine) {
  Workspace *const workspace = engine->workspace;
  const WordStore *const store = workspace->words;
  if (store && !word_store_is_full(store) && store->edition == engine->languages->edition) return;
  workspace->words_peak_bytes = words_peak_bytes(workspace);
  if (!word_store_renew(&workspace->words, workspace->caches_words))
    pool_out_of_memory(&engine->pool);
  workspace->words->edition = engine->languages->edition;
}

RunShaper *workspace_shaper(Engine *engine) {
  Workspace *const workspace = engine->workspace;
  if (!workspace->shaper) workspace->shaper = shaper_new(!engine->options.no_shaper_cache);
  if (!workspace->shaper) pool_out_of_memory(&engine->pool);
  return workspace->shaper;
}

size_t workspace_peak_bytes(const Workspace *workspace) {
  return search_bytes(&workspace->search) + ARRAY_BYTES(&workspace->lines) +
         ARRAY_BYTES(&workspace->cells.cells) + ARRAY_BYTES(&workspace->cells.segments) +
         words_peak_bytes(workspace);
}

void workspace_free(Workspace *workspace) {
  if (!workspace) return;
  search_free(&workspace->search);
  word_store_free(workspace->words);
  shaper_free(workspace->shaper);
  scanner_free(workspace->scanner);
  buffer_free(&workspace->line_text);
  break_marker_free(&workspace->break_marker);
  free(workspace->lines.items);
  free(workspace->cells.cells.items);
  free(workspace->cells.segments.items);
  page_free(&workspace->page);
  if (workspace->is_mapped)
    munmap(workspace, sizeof *workspace);
  else
    free(workspace);
}
