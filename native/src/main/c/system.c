/* What Gangway needs from Linux and the JDK does not offer. */
#define _GNU_SOURCE
#include "gangway.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define CHAPTER SystemCalls

/* glibc 2.34 gave dlsym a new version, which the older systems of clusters lack. */
#if defined(__x86_64__)
__asm__(".symver dlsym,dlsym@GLIBC_2.2.5");
#else
__asm__(".symver dlsym,dlsym@GLIBC_2.17");
#endif

void *gw_symbol(const char *name) { return dlsym(RTLD_DEFAULT, name); }

SHIM(jboolean, hasSymbol, jlong name) { return gw_symbol(PTR(name)) != NULL; }

SHIM(jlong, pageFaults) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

SHIM(void, populate, jlong address, jlong bytes) {
  /* MADV_POPULATE_WRITE, which older glibc does not declare. */
  enum { POPULATE_WRITE = 23 };
  jlong lead = address % getpagesize();
  madvise(PTR(address - lead), (size_t)(lead + bytes), POPULATE_WRITE);
}

SHIM(jlong, threadCpuNanos) {
  struct timespec time = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

/* The first version of the kernel's struct sched_attr, which older glibc does not declare. */
typedef struct {
  uint32_t size;
  uint32_t policy;
  uint64_t flags;
  int32_t nice;
  uint32_t priority;
  uint64_t runtime;
  uint64_t deadline;
  uint64_t period;
} scheduling;

SHIM(void, requestTimeSlice, jlong nanos) {
  scheduling current = {0};
  if (syscall(SYS_sched_getattr, 0, &current, sizeof current, 0) == 0 && current.policy == 0) {
    current.runtime = (uint64_t)nanos;
    syscall(SYS_sched_setattr, 0, &current, 0);
  }
}
