#include "engine/threads/setter.h"

#include <stdlib.h>

void setter_start(Setter *setter, const Output *output, const ThreadMarks *marks) {
  Engine *const engine = setter->engine;
  // The pages go to no output from here: the passes only ask whether there is one.
  engine->output = (Output){.page = output->page,
                            .census = output->census,
                            .outlines = output->outlines,
                            .line = output->line ? parcel_keep_spelling : NULL};
  if (!marks->start) return;
  engine->marks = (Marks){.context = marks->start(marks->context, setter->thread, engine),
                          .phase = marks->phase};
  setter->hand_over = marks->hand_over;
}

static void free_lines(Engine *engine, Parcel *parcel) {
  engine_phase(engine, PHASE_FREE);
  engine->passes->free_list(engine, parcel->lines);
  parcel->lines = NO_NODE;
}

static void retire_parcels(Setter *setter, uint64_t retired) {
  if (!setter->oldest || setter->oldest->number >= retired) return;
  while (setter->oldest && setter->oldest->number < retired) {
    Parcel *const parcel = setter->oldest;
    free_lines(setter->engine, parcel);
    setter->oldest = parcel->next_of_thread;
    parcel->next_of_thread = setter->spare;
    setter->spare = parcel;
  }
  pool_end_page(&setter->engine->pool);
}

static Parcel *open_parcel(Setter *setter, const Assignment *assignment) {
  Parcel *const parcel = setter->spare ? setter->spare : calloc(1, sizeof *parcel);
  if (!parcel) pool_out_of_memory(&setter->engine->pool);
  setter->spare = parcel->next_of_thread;
  parcel_clear(parcel);
  parcel->texts = assignment->texts;
  parcel->text_count = assignment->text_count;
  parcel->number = assignment->number;
  parcel->thread = setter->thread;
  *(setter->oldest ? &setter->newest->next_of_thread : &setter->oldest) = parcel;
  return setter->newest = parcel;
}

typedef struct {
  Setter *setter;
  Assignment assignment;
  Parcel *parcel;
} Task;

static void hand_over_counters(Setter *setter, Counters *gains) {
  const Counters before = setter->handed;
  engine_counters(setter->engine, &setter->handed);
#define SET_GAIN(member) gains->member = setter->handed.member - before.member;
  COUNTERS(SET_GAIN)
}

static void set_parcel(Engine *engine, void *argument) {
  Task *const task = argument;
  Setter *const setter = task->setter;
  retire_parcels(setter, task->assignment.parcels_retired);
  engine_phase(engine, PHASE_BUILD);
  Parcel *const parcel = task->parcel = open_parcel(setter, &task->assignment);
  if ((setter->hand_over && !ARRAY_RESERVE(&parcel->costs, parcel->text_count)) ||
      (engine->output.census && !ARRAY_RESERVE(&parcel->counters, parcel->text_count)))
    pool_out_of_memory(&engine->pool);
  engine->parcel = engine->output.context = parcel;
  for (Node last = NO_NODE; parcel->paragraphs.count < parcel->text_count;) {
    last = engine->passes->set_for_parcel(engine, last);
    if (setter->hand_over)
      setter->hand_over(engine->marks.context, &parcel->costs.items[parcel->costs.count++]);
    if (engine->output.census)
      hand_over_counters(setter, &parcel->counters.items[parcel->counters.count++]);
  }
}

bool setter_set(Setter *setter, Assignment assignment, Parcel **parcel) {
  Task task = {setter, assignment, NULL};
  const bool done = engine_protect(setter->engine, set_parcel, &task, &setter->error);
  engine_phase(setter->engine, PHASE_IDLE);
  *parcel = task.parcel;
  return done;
}

static void free_all_lines(Engine *engine, void *setter) {
  for (Parcel *parcel = ((Setter *)setter)->oldest; parcel; parcel = parcel->next_of_thread)
    free_lines(engine, parcel);
  engine_end_run(engine);
}

bool setter_finish(Setter *setter) {
  const bool done = engine_protect(setter->engine, free_all_lines, setter, &setter->error);
  engine_phase(setter->engine, PHASE_IDLE);
  return done;
}

void setter_free(Setter *setter) {
  parcels_free(setter->oldest);
  parcels_free(setter->spare);
  engine_free(setter->engine);
}
