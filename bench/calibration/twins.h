// One job, made ready both in the model and in a real engine.
#pragma once

#include "bench/calibration/setups.h"
#include "bench/job/trial.h"
#include "bench/luatex/job.h"
#include "bench/peers/entrant.h"

// It points into itself, so it must stay where it is.
typedef struct {
  Job job; // borrows the user's text, fonts and patterns
  Config config;
  WordList plugins;
  Trial trial;
  double glyphs, model_pages, engine_pages;
  LuatexJob luatex;
  char *folder;    // of LuaTeX's job
  Entrant pdftex;  // instead of it
  bool is_excerpt; // only the start of the text is set
} Twins;

// Each side runs once. The caller ends the twins with twins_close, also after a failure.
bool twins_open_luatex(Twins *twins, const Job *job, const Setup *setup, Error *error);
bool twins_open_pdftex(Twins *twins, const Job *job, Error *error);
void twins_close(Twins *twins);

// Each is a Variant's `run`, and gives the time for each glyph, without start-up.
bool twins_time_model(void *twins, double *ns, Error *error);
bool twins_time_engine(void *twins, double *ns, Error *error);
