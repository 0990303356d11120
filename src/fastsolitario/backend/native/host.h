/* What built this module, what the machine can run, and how its system reads a file. */
#ifdef _WIN32 /* There, no source has a descriptor to give. */
#  define read_at(descriptor, to, size, offset) ((void)(descriptor), (void)(offset), -1)
#else
#  include <unistd.h>
#  define read_at pread
#endif

#if defined(__clang__)
#  define BUILT_BY __VERSION__
#elif defined(__GNUC__)
#  define BUILT_BY "GCC " __VERSION__
#else
#  define BUILT_BY "another compiler"
#endif

/* Whether both the CPU and the operating system can run the avx2 module. */
static inline int cpu_has_avx2(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    return __builtin_cpu_supports("avx2");
#else
    return 0;
#endif
}
