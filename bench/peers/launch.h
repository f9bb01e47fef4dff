// One command with a folder of its own, run to see that it works and then timed by hyperfine.
#pragma once

#include "base/process.h"

typedef struct {
  char *folder;
  bool runs_in_folder; // else where tsbench runs, so that the user's relative paths hold
  WordList command, environment;
  double first_ns; // the time of launch_try
} Launch;

bool hyperfine_check(Error *error); // that it is installed

// The caller ends the launch with launch_close, also after a failure.
bool launch_open(Launch *launch, Error *error);
void launch_close(Launch *launch);
// Runs the command once. If it fails, the error is the program's own message.
bool launch_try(Launch *launch, Buffer *output, Error *error);
// A Variant's `run`: the whole process's time. A quick one is run a few times, for the median.
bool launch_time(void *context, double *ns, Error *error);
