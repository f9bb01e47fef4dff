// Where each macro was defined, which TeX does not record. All of it needs luatex_understands_tex,
// and samples held back.
#pragma once

#include "probe/luatex.h"

typedef struct {
  Place place; // none for a macro of the format
  bool is_by_proxy;
} Origin;

// Starts to watch definitions. `before_each` is called as each begins. False without memory.
bool origins_start(void (*before_each)(void));
Origin origin_of(TokenPointer macro);

// From now on `chooses` is asked about each file that TeX reads. A sample may be what calls it.
void origins_choose_files(bool (*chooses)(const char *path));
bool origins_file_is_chosen(TextId file);

// The line that is being read in an open file, which must be on disk.
Place place_in_file(uint32_t file);
// The same for the innermost such file, if there is one.
Place place_being_read(void);
