// Small questions about C strings.
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool has_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool has_suffix(const char *text, const char *suffix) {
  return strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

// `words` has a space before and after each.
static inline bool is_among(const char *word, const char *words) {
  for (const char *at = words; *word && *at && (at = strstr(at + 1, word));)
    if (at[-1] == ' ' && at[strlen(word)] == ' ') return true;
  return false;
}

// From the last dot of a file's name; "" if it has none.
static inline const char *path_suffix(const char *path) {
  const char *const dot = strrchr(basename(path), '.');
  return dot ? dot : path + strlen(path);
}

// Of basename(path), without the suffix.
static inline int path_stem_length(const char *path) {
  return (int)(path_suffix(path) - basename(path));
}
