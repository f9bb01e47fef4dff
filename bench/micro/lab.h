// What an experiment works with. It fills panels, each a table and a chart, by racing variants of
// one piece of work against each other. docs/micro.md has an example.
#pragma once

#include "bench/job/work_clock.h"
#include "bench/measure/simulation.h"
#include "bench/report/result.h"
#include "bench/statistics/rounds.h"

typedef struct {
  const Job *job;   // the fonts, the patterns and an English text
  json_t *result;   // gets the "experiments"
  const char *name; // of the experiment that is running
  RoundPlan plan;   // for each race
  bool is_quick;
  bool is_counting;         // this is the simulator's copy of the program, which times nothing
  const Simulation *counts; // what that copy counted, or NULL
  Error *error;
} Lab;

// One run of one variant. The work comes in laps, which are all alike.
typedef struct {
  uint32_t laps;
  bool is_check;   // an untimed run, which can afford a costlier `result`
  uint64_t result; // to be set: variants that ran as many laps must agree on it

  json_t *entry;
  WorkClock clock;
  uint64_t ns;
  int32_t tag; // of the simulator's dump; 0 for none
} Probe;

// Around the work that counts. The times of several stretches add up.
void probe_start(Probe *probe);
void probe_stop(Probe *probe);

// A variant, as it enters a race.
typedef struct Contender {
  const char *label;
  bool (*run)(const struct Contender *contender, Probe *probe, Error *error);
  void *context;
  size_t choice; // for `run` to read
  double at;     // 0: the race's
  uint32_t laps; // 0: the race's
  json_t *entry; // set by the race: its member of "variants", if it was timed
} Contender;

enum { MOST_CONTENDERS = 24 };

typedef struct {
  double at; // where the panel's swept quantity stands
  uint32_t laps, items_per_lap;
  Contender contenders[MOST_CONTENDERS]; // up to the first with no label; the first is the baseline
} Race;

// `swept` names the quantity that varies along the chart's lines; NULL gives bars.
json_t *lab_panel(const Lab *lab, const char *title, const char *item, const char *swept);
// Whether a sweep should go on to its point of this index.
bool lab_reaches(const Lab *lab, size_t point);
// Checks that the contenders agree, times them in paired rounds and adds them to the panel.
bool lab_race(const Lab *lab, json_t *panel, Race *race);

void race_enter(Race *race, Contender contender);

// A further column. A key that ends in _bytes is shown as a size. `entry` may be NULL.
void entry_figure(json_t *entry, const char *key, double value);
// The variant from which on, to the end of the sweep, all of this label have the verdict; or NULL.
const json_t *panel_onset(const json_t *panel, const char *label, Verdict verdict);
void panel_note(json_t *panel, const char *format, ...) PRINTF_LIKE(2);
// Says from how many `unit`s on each variant beats the baseline, and sets "pays_from".
void panel_note_payoffs(json_t *panel, const char *unit);
