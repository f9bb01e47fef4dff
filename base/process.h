// Other programs, started from a list of arguments and never through a shell.
#pragma once

#include "base/array.h"
#include "base/buffer.h"

#include <sys/types.h>

// Owned strings that always end in a NULL. Running out of memory sets `failed`, which stays set.
typedef struct {
  ARRAY(char *) words;
  bool failed;
} WordList;

void word_list_add(WordList *list, const char *format, ...) PRINTF_LIKE(2);
void word_list_free(WordList *list);
static inline const char *const *word_list_argv(const WordList *list) {
  return list->failed ? NULL : (const char *const *)list->words.items;
}

typedef struct {
  const char *const *argv;        // ends in NULL; a NULL list is reported as lack of memory
  const char *const *environment; // NAME=value settings over this process's own; may be NULL
  const char *folder;             // where it runs; NULL for here
  const char *input;              // its standard input
  size_t input_length;
  bool is_interactive; // it reads this program's standard input, and writes to its standard error
} ProcessOptions;

typedef struct {
  Buffer output, errors; // what it wrote, once it has ended
  int status;            // its exit status, or 128 plus the signal that ended it
  pid_t id;              // 0 once it has ended
  int streams[3];
} Process;

// Runs a program to its end. False only if it could not be run: the caller judges `status`.
// The caller ends the process with process_free, also after a failure.
bool process_run(Process *process, const ProcessOptions *options, Error *error);
bool process_start(Process *process, const ProcessOptions *options, Error *error);
bool process_has_ended(const Process *process);
bool process_wait(Process *process, Error *error);
// Kills the program if it still runs. Does nothing to a zeroed process.
void process_free(Process *process);

// Whether PATH holds the program. If so, and `path` is not NULL, appends where.
bool program_find(const char *name, Buffer *path);
// The file of the running program, which the caller frees; NULL after an error.
char *program_own_path(Error *error);
// How many this process may run on.
size_t usable_cores(void);

// A new private folder under $TMPDIR; NULL after an error.
char *scratch_folder_new(Error *error);
// Removes the folder with all that it holds, and frees the name. NULL is allowed.
void scratch_folder_free(char *folder);
