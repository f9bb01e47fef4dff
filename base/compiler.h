// Hints for the per-node loops.
#pragma once

#include <stdint.h> // for __GLIBC__

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline, unused))

// For an array that is filled by writing each item and counting only some. The static analyser
// cannot follow that, and would take the counted items for unwritten.
#define FILLED_WITHOUT_BRANCHES(array) __asm__("" : "=m"(array))

// Compiles a function twice, and lets the loader pick the copy that uses AVX2 and BMI where it can.
// The loader does that before ThreadSanitizer has started.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 &&          \
    !defined(__SANITIZE_THREAD__)
#define FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FOR_EACH_CPU
#endif
