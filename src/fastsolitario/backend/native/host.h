/* What built this module, what the machine can run, and how its system reads a short file. */
#ifdef _WIN32 /* There, Python opens every file. */
#  define read_start(path, to, most) ((void)(path), (void)(to), -1)
#else
#  include <fcntl.h>
#  include <unistd.h>
static inline long read_start(const char *path, char *to, size_t most) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    long size = descriptor < 0 ? -1 : read(descriptor, to, most);
    if (descriptor >= 0) close(descriptor);
    return size;
}
#endif

#if defined(__clang__)
#  define BUILT_BY __VERSION__
#elif defined(__GNUC__)
#  define BUILT_BY "GCC " __VERSION__
#else
#  define BUILT_BY "another compiler"
#endif

/* Whether both the CPU and the operating system can run each module. */
#if defined(__GNUC__) && defined(__x86_64__)
#  define CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#  define CPU_HAS(feature) 0
#endif
#define RUNS_AVX2 CPU_HAS("avx2")
#ifdef AVX512_IS_EMULATED
#  define RUNS_AVX512 1
#else
#  define RUNS_AVX512 (CPU_HAS("avx512bw") && CPU_HAS("avx512vl") && CPU_HAS("bmi2"))
#endif
