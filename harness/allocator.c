// Preloaded on Linux, this sees every request that Electron would hand to its own allocator. As a
// process exits, it adds the size of its largest to the file that ALLOCATOR_LOG names.
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static atomic_size_t largest;

static size_t noted(size_t size) {
  size_t seen = largest;
  while (seen < size && !atomic_compare_exchange_weak(&largest, &seen, size)) continue;
  return size;
}

void *malloc(size_t size) { return __libc_malloc(noted(size)); }

void *calloc(size_t count, size_t size) {
  noted(count * size);
  return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) { return __libc_realloc(block, noted(size)); }

void *memalign(size_t alignment, size_t size) { return __libc_memalign(alignment, noted(size)); }

void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
  return (*block = memalign(alignment, size)) ? 0 : ENOMEM;
}

__attribute__((destructor)) static void report(void) {
  FILE *log = fopen(getenv("ALLOCATOR_LOG"), "a");
  fprintf(log, "%zu\n", (size_t)largest);
  fclose(log);
}
