// The threads of a run, and who does what when.
//
// Each takes the next parcel of the text and sets it. The calling thread also builds the pages, in
// order, whenever the next parcel is ready. Only so many parcels may wait for that, which bounds
// the memory.
#pragma once

#include "engine/threads/intake.h"
#include "engine/threads/setter.h"

typedef struct Crew Crew;

// Makes an engine for each of the options' threads, and starts no thread yet.
Crew *crew_new(const EngineOptions *options, FontSet *fonts, const Patterns *patterns,
               Error *error);
void crew_free(Crew *crew);
void crew_mark(Crew *crew, const ThreadMarks *marks);

// Sets the text, and builds its pages in `engine`. It fails through that engine's pool, with the
// error of the earliest paragraph. The caller then ends the threads with crew_stop.
void crew_run(Crew *crew, Engine *engine, const Text *text);
void crew_stop(Crew *crew);

// While threads are running, only a census has any: those of the paragraphs that reached the pages.
void crew_add_counters(const Crew *crew, Counters *counters);
// NULL after the last, and for all while threads are running.
const Setter *crew_setter(const Crew *crew, uint32_t thread);
