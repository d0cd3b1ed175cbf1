/* Keeps Gangway's polls from a preloaded PMPI profiler. Profiler.java has the rules. */
#ifndef GANGWAY_PROFILER_H
#define GANGWAY_PROFILER_H

#include "gangway.h"

extern int gw_profiled __attribute__((visibility("hidden")));

/* Under a profiler, no polls stand for the program's own test. */
static inline int gw_asks(int polls) { return polls == 0; }

/* Very many stand for the blocking call, also after Java has divided them among requests. */
static inline int gw_blocks(int polls) { return polls >= 1 << 20; }

int gw_test_profiled(MPI_Request *request, int polls, int *done, MPI_Status *status);

/* MPI_Test, as one of so many polls. */
static inline int gw_test(MPI_Request *request, int polls, int *done, MPI_Status *status) {
  return __builtin_expect(gw_profiled, 0) ? gw_test_profiled(request, polls, done, status)
                                          : MPI_Test(request, done, status);
}

#endif
