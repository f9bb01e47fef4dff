// The files of a job's folder. No name and no text of the user's becomes code: fonts are reached
// through links of fixed names, and the text is read as data.
#pragma once

#include "bench/peers/workload.h"

// The jobs in jobs/, their settings, the fonts, the patterns, and the text with blank lines.
bool job_files_write(const char *folder, const Workload *workload, const Peer *peer,
                     const Text *text, Error *error);
// text.txt alone, a paragraph to a line.
bool job_files_write_text(const char *folder, const Text *text, Error *error);
// Copies the files of jobs/ into the folder.
bool job_files_copy(const char *folder, Error *error);
// What the job left in pages.txt, or else the pages of its PDF. NAN if neither tells.
double job_files_count_pages(const char *folder);
