// A loop in TeX, timed from inside, so that reading the definitions does not count.
#pragma once

#include "bench/micro/lab.h"

// The document has the register \total, which holds the result, and the constant \one.
typedef struct {
  const Job *job;
  const char *definitions;
  const char *statement;
  uint32_t copies; // of the statement, in one lap
  uint32_t items;  // in one lap
  TokenOptions tokens;
  bool reports_push_backs;
} TexLoop;

// Fits Contender.run, with a TexLoop as the context.
bool tex_loop_run(const Contender *contender, Probe *probe, Error *error);

enum { MOST_STATEMENTS = 6 };

// Statements that must have the same effect, up to the first with no label.
typedef struct {
  const char *title, *item, *definitions;
  struct {
    const char *label, *text;
  } statements[MOST_STATEMENTS];
} StatementPanel;

bool tex_compare_statements(const Lab *lab, const StatementPanel *panel);
