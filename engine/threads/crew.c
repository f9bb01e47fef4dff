#include "engine/threads/crew.h"

#include "engine/fonts/turns.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
  // A parcel should take far longer than handing it over, and its nodes should stay in the cache.
  GLYPH_PARCEL_BYTES = 2 << 10,
  RUN_PARCEL_BYTES = 8 << 10,
  FEWEST_PARCELS_A_THREAD = 8, // so that a short text is shared too
  SLOTS_A_THREAD = 8,          // others can go on while one sets a long paragraph
};

typedef struct {
  Setter setter;
  Crew *crew;
  pthread_t thread;
  uint64_t parcel_number; // of the one that it is setting
  // Under the crew's lock:
  pthread_cond_t wake;
  bool waits_for_work, failed;
} Member;

// A parcel on its way to the page builder.
typedef struct {
  Member *member;
  Parcel *parcel;
  bool is_set, failed;
} Slot;

struct Crew {
  Member *members; // the first is the calling thread
  uint32_t member_count;
  uint32_t working, started; // in this run; and of those, the ones that are to be joined
  bool deals_in_turn, is_running;
  size_t parcel_bytes;
  Slot *slots; // a ring, by parcel number
  size_t slot_count;
  Intake intake;
  cpu_set_t cores; // that the calling thread may use

  pthread_mutex_t lock;              // over the slots and what follows
  const Paragraph *next, *end;       // that nobody has claimed
  uint64_t claimed, in_order, taken; // parcels: begun; set with none missing; given to the pages
  uint64_t retired;
  bool is_stopping;
};

Crew *crew_new(const EngineOptions *options, FontSet *fonts, const Patterns *patterns,
               Error *error) {
  const uint32_t count = options->threads;
  Crew *const crew = calloc(1, sizeof *crew);
  if (!crew) {
    error_out_of_memory(error);
    return NULL;
  }
  crew->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
  crew->parcel_bytes =
      storage_has_glyph_nodes(&options->storage) ? GLYPH_PARCEL_BYTES : RUN_PARCEL_BYTES;
  crew->slot_count = (size_t)SLOTS_A_THREAD * count;
  crew->slots = calloc(crew->slot_count, sizeof *crew->slots);
  crew->members = calloc(count, sizeof *crew->members);
  bool done = crew->slots && crew->members;
  if (!done) error_out_of_memory(error);
  EngineOptions alone = *options;
  alone.threads = 1;
  while (done && crew->member_count < count) {
    Engine *const engine = engine_new(&alone, fonts, patterns, error);
    crew->members[crew->member_count] =
        (Member){.setter = {.engine = engine, .thread = crew->member_count},
                 .crew = crew,
                 .wake = PTHREAD_COND_INITIALIZER};
    crew->member_count++;
    done = engine != NULL;
  }
  if (done) return crew;
  crew_free(crew);
  return NULL;
}

void crew_free(Crew *crew) {
  if (!crew) return;
  for (uint32_t index = 0; index < crew->member_count; index++)
    setter_free(&crew->members[index].setter);
  free(crew->members);
  free(crew->slots);
  free(crew);
}

void crew_mark(Crew *crew, const ThreadMarks *marks) {
  crew->intake.marks = *marks;
}

void crew_add_counters(const Crew *crew, Counters *counters) {
  if (crew->is_running) counters_add(counters, &crew->intake.counters);
  for (uint32_t index = 0; index < crew->member_count && !crew->is_running; index++) {
    Counters more;
    engine_counters(crew->members[index].setter.engine, &more);
    counters_add(counters, &more);
  }
}

const Setter *crew_setter(const Crew *crew, uint32_t thread) {
  return crew && !crew->is_running && thread < crew->member_count ? &crew->members[thread].setter
                                                                  : NULL;
}

// The functions from here to set_next are called with the lock held.

static Slot *slot_of(const Crew *crew, uint64_t number) {
  return &crew->slots[number % crew->slot_count];
}

static bool may_claim(const Member *member) {
  const Crew *const crew = member->crew;
  return crew->next < crew->end && crew->claimed - crew->taken < crew->slot_count &&
         !member->failed &&
         (!crew->deals_in_turn || crew->claimed % crew->working == member->setter.thread);
}

// Wakes the first that can take a parcel, so that with too little work the same few stay warm.
static void offer_work(Crew *crew) {
  for (Member *member = crew->members; member < crew->members + crew->working; member++) {
    if (!member->waits_for_work || !may_claim(member)) continue;
    member->waits_for_work = false;
    pthread_cond_signal(&member->wake);
    return;
  }
}

static void wait_for_work(Member *member) {
  member->waits_for_work = true;
  pthread_cond_wait(&member->wake, &member->crew->lock);
  member->waits_for_work = false;
}

static void wake_all(Crew *crew) {
  for (uint32_t index = 0; index < crew->working; index++)
    pthread_cond_signal(&crew->members[index].wake);
}

static Assignment claim(Member *member) {
  Crew *const crew = member->crew;
  const Paragraph *const first = crew->next;
  for (size_t bytes = 0; crew->next < crew->end && bytes < crew->parcel_bytes;)
    bytes += crew->next++->length;
  member->parcel_number = crew->claimed++;
  *slot_of(crew, member->parcel_number) = (Slot){.member = member};
  if (crew->next == crew->end)
    wake_all(crew);
  else if (crew->deals_in_turn)
    offer_work(crew);
  return (Assignment){first, (size_t)(crew->next - first), member->parcel_number, crew->retired};
}

static void set_next(Member *member) {
  Crew *const crew = member->crew;
  const Assignment assignment = claim(member);
  pthread_mutex_unlock(&crew->lock);
  Parcel *parcel = NULL;
  const bool done = setter_set(&member->setter, assignment, &parcel);
  pthread_mutex_lock(&crew->lock);
  member->failed = !done;
  *slot_of(crew, assignment.number) = (Slot){member, parcel, true, !done};
  if (assignment.number != crew->in_order) return;
  while (crew->in_order < crew->claimed && slot_of(crew, crew->in_order)->is_set) crew->in_order++;
  pthread_cond_signal(&crew->members[0].wake);
  if (crew->in_order < crew->claimed)
    pthread_cond_signal(&slot_of(crew, crew->in_order)->member->wake);
}

// Returns once all the text before this member's parcel is set.
static void await_turn(void *argument) {
  Member *const member = argument;
  Crew *const crew = member->crew;
  const Phase resumed = engine_phase(member->setter.engine, PHASE_IDLE);
  pthread_mutex_lock(&crew->lock);
  while (crew->in_order < member->parcel_number && !crew->is_stopping)
    pthread_cond_wait(&member->wake, &crew->lock);
  pthread_mutex_unlock(&crew->lock);
  engine_phase(member->setter.engine, resumed);
}

static void start_member(Member *member) {
  const Intake *const intake = &member->crew->intake;
  setter_start(&member->setter, &intake->output, &intake->marks);
  font_turns_follow((FontTurns){await_turn, member});
}

static void *help(void *argument) {
  Member *const member = argument;
  Crew *const crew = member->crew;
  (void)sched_setaffinity(0, sizeof crew->cores, &crew->cores);
  start_member(member);
  pthread_mutex_lock(&crew->lock);
  while (crew->next < crew->end && !crew->is_stopping && !member->failed)
    if (may_claim(member))
      set_next(member);
    else
      wait_for_work(member);
  const bool failed = member->failed;
  pthread_mutex_unlock(&crew->lock);
  return failed || !setter_finish(&member->setter) ? &member->setter.error : NULL;
}

// The kernel may queue a new thread behind its parent for milliseconds, though a core is idle. So
// each starts on another core, and then frees itself.
static void start_elsewhere(Crew *crew, pthread_attr_t *attributes) {
  const int own = sched_getcpu();
  if (own < 0 || sched_getaffinity(0, sizeof crew->cores, &crew->cores) != 0) return;
  cpu_set_t others = crew->cores;
  CPU_CLR((size_t)own, &others);
  if (CPU_COUNT(&others)) pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

// Signals are left to the calling thread, whose handlers expect to be alone.
static void start_threads(Crew *crew, const Pool *pool) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  start_elsewhere(crew, &attributes);
  int failure = 0;
  while (!failure && crew->started + 1 < crew->working) {
    Member *const member = &crew->members[crew->started + 1];
    failure = pthread_create(&member->thread, &attributes, help, member);
    crew->started += !failure;
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (failure)
    pool_fail(pool, "cannot start thread %u of %u: %s", crew->started + 2, crew->working,
              strerror(failure));
}

// Returns a thread's error, or NULL.
static const Error *join_threads(Crew *crew) {
  const Error *error = NULL;
  for (; crew->started; crew->started--) {
    void *result = NULL;
    pthread_join(crew->members[crew->started].thread, &result);
    if (result) error = result;
  }
  return error;
}

// Called with the lock held, which it does not hold if it fails.
static void take_next(Crew *crew, Engine *engine) {
  const Slot slot = *slot_of(crew, crew->taken);
  pthread_mutex_unlock(&crew->lock);
  if (slot.parcel && slot.parcel->paragraphs.count) {
    engine_phase(engine, PHASE_PAGE);
    intake_add(&crew->intake, slot.parcel);
    engine->passes->contribute_parcel(engine, slot.parcel);
    engine_phase(engine, PHASE_IDLE);
  }
  if (slot.failed) pool_fail(&engine->pool, "%s", slot.member->setter.error.message);
  pthread_mutex_lock(&crew->lock);
  crew->taken++;
  crew->retired = crew->intake.parcels_retired;
  offer_work(crew);
}

static void plan(Crew *crew, Engine *engine, const Text *text) {
  crew->next = text->paragraphs;
  crew->end = text->paragraphs + text->paragraph_count;
  crew->working = crew->member_count;
  if (text->paragraph_count < crew->working) crew->working = (uint32_t)text->paragraph_count;
  const size_t share_bytes = text->length / FEWEST_PARCELS_A_THREAD / crew->member_count + 1;
  if (share_bytes < crew->parcel_bytes) crew->parcel_bytes = share_bytes;
  // Each thread has its own caches, so the counts repeat only if it gets the same parcels.
  crew->deals_in_turn = engine->output.census;
  crew->intake.output = engine->output;
  engine->output.line = NULL; // the boxes that it sees are empty
  engine->intake = &crew->intake;
  crew->is_running = true;
}

void crew_run(Crew *crew, Engine *engine, const Text *text) {
  Member *const self = &crew->members[0];
  engine_phase(engine, PHASE_PAGE);
  plan(crew, engine, text);
  start_threads(crew, &engine->pool);
  start_member(self);
  engine_phase(engine, PHASE_IDLE);
  pthread_mutex_lock(&crew->lock);
  while (crew->next < crew->end || crew->taken < crew->claimed)
    if (crew->taken < crew->in_order)
      take_next(crew, engine);
    else if (may_claim(self))
      set_next(self);
    else
      wait_for_work(self);
  pthread_mutex_unlock(&crew->lock);
  const Error *const error =
      setter_finish(&self->setter) ? join_threads(crew) : &self->setter.error;
  if (error) pool_fail(&engine->pool, "%s", error->message);
  engine_phase(engine, PHASE_PAGE);
}

void crew_stop(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->is_stopping = true;
  wake_all(crew);
  pthread_mutex_unlock(&crew->lock);
  join_threads(crew);
  font_turns_follow((FontTurns){0});
  crew->is_running = false;
}
