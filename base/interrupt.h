// Ctrl-C and the other signals that end the program, and what they must not leave behind.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// From now on such a signal first kills the listed programs and removes the listed paths.
void interrupt_guard(void);

// From now on a first Ctrl-C only sets interrupt_is_pending. A second one ends the program.
void interrupt_catch(void);
bool interrupt_is_pending(void);

// While it is deferred, writing to a closed pipe only fails. It ends the program afterwards.
void interrupt_defer_broken_pipe(bool defers);

// A draft, a scratch folder or a running program.
typedef struct {
  const char *path; // borrowed until it is forgotten
  pid_t program;
} Leftover;

// With no memory for it, the leftover goes unlisted, which matters only after a signal.
void leftover_list(Leftover leftover);
void leftover_forget(Leftover leftover);
// Kills and removes all that is listed, for a program that is about to end.
void leftovers_remove(void);

// Removes a file, or a folder with all that it holds. It follows no symbolic link.
void remove_tree(const char *path);
