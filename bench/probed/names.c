#include "bench/probed/names.h"

#include "bench/report/memory.h"

#include <stdio.h>
#include <stdlib.h>

Name names_add(Names *names, const char *text) {
  if (!*text) return 0;
  for (uint64_t key = hash_bytes(0, text, strlen(text));; key++) {
    const Name known = map_get(&names->by_hash, key);
    if (known && strcmp(names_text(names, known), text) == 0) return known;
    if (known) continue;
    result_require(ARRAY_PUSH(&names->texts, NULL) &&
                   map_set(&names->by_hash, key, (Name)names->texts.count));
    char **const copy = &names->texts.items[names->texts.count - 1];
    *copy = strdup(text);
    result_require(*copy);
    return (Name)names->texts.count;
  }
}

Name names_format(Names *names, const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  result_require(vasprintf(&text, format, arguments) >= 0);
  va_end(arguments);
  const Name name = names_add(names, text);
  free(text);
  return name;
}

void names_free(Names *names) {
  for (size_t index = 0; index < names->texts.count; index++) free(names->texts.items[index]);
  free(names->texts.items);
  map_free(&names->by_hash);
}
