// From a command line to the settings of a job and of its rounds, and back.
#pragma once

#include "bench/cli/command.h"
#include "bench/job/job.h"

struct RoundPlan;

JobSettings job_settings(const Arguments *arguments);
// From --rounds and --budget.
struct RoundPlan round_plan(const Arguments *arguments, const char *title,
                            double default_budget_seconds);
// Adds the options that give another tsbench the same job.
void job_add_words(const Job *job, bool with_plugins, WordList *words);
