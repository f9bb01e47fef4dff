#include "bench/probed/symbols.h"

#include "bench/report/memory.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void symbols_add(Symbols *symbols, Symbol symbol) {
  result_require(ARRAY_PUSH(&symbols->all, symbol));
  symbols->is_sorted = false;
}

static bool lies_within(uint64_t start, uint64_t bytes, size_t size) {
  return start <= size && bytes <= size - start;
}

static void add_exported(Symbols *symbols, Names *names, const char *image, size_t size,
                         uint64_t base) {
  const ElfW(Ehdr) *const head = (const void *)image;
  if (size < sizeof *head || !lies_within(head->e_shoff, head->e_shnum * sizeof(ElfW(Shdr)), size))
    return;
  const ElfW(Shdr) *const sections = (const void *)(image + head->e_shoff);
  for (const ElfW(Shdr) *table = sections; table < sections + head->e_shnum; table++) {
    if (table->sh_type != SHT_DYNSYM || table->sh_link >= head->e_shnum) continue;
    const ElfW(Shdr) *const strings = &sections[table->sh_link];
    if (!lies_within(table->sh_offset, table->sh_size, size) ||
        !lies_within(strings->sh_offset, strings->sh_size, size))
      continue;
    const ElfW(Sym) *const first = (const void *)(image + table->sh_offset);
    for (const ElfW(Sym) *entry = first; entry < first + table->sh_size / sizeof *entry; entry++)
      if (ELF64_ST_TYPE(entry->st_info) == STT_FUNC && entry->st_size &&
          entry->st_name < strings->sh_size)
        symbols_add(symbols,
                    (Symbol){base + entry->st_value, base + entry->st_value + entry->st_size,
                             names_add(names, image + strings->sh_offset + entry->st_name)});
  }
}

void symbols_add_object(Symbols *symbols, Names *names, const char *path, uint64_t base) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  struct stat status;
  const size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
  char *const image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (image == MAP_FAILED) return;
  add_exported(symbols, names, image, size, base);
  munmap(image, size);
}

static int by_address(const void *left, const void *right) {
  const Symbol *const first = left, *const second = right;
  if (first->low != second->low) return first->low < second->low ? -1 : 1;
  return (first->name > second->name) - (first->name < second->name);
}

static int holds(const void *key, const void *element) {
  const uint64_t address = *(const uint64_t *)key;
  const Symbol *const symbol = element;
  return (address >= symbol->high) - (address < symbol->low);
}

Name symbols_find(Symbols *symbols, uint64_t address) {
  if (!symbols->all.count) return 0;
  if (!symbols->is_sorted)
    qsort(symbols->all.items, symbols->all.count, sizeof(Symbol), by_address);
  symbols->is_sorted = true;
  const Symbol *const found =
      bsearch(&address, symbols->all.items, symbols->all.count, sizeof(Symbol), holds);
  return found ? found->name : 0;
}
