#include "profiler.h"

#define CHAPTER InteropCalls

int gw_profiled;

SHIM(void, serveProfiler) { gw_profiled = 1; }

/* A profiler that has seen a request start must see it end, so the hidden polls only look. */
int gw_test_profiled(MPI_Request *request, int polls, int *done, MPI_Status *status) {
  if (gw_asks(polls)) {
    return MPI_Test(request, done, status);
  }
  if (!gw_blocks(polls)) {
    if (PMPI_Request_get_status(*request, done, MPI_STATUS_IGNORE) != MPI_SUCCESS) {
      return MPI_Test(request, done, status);
    }
    if (!*done) {
      return MPI_SUCCESS;
    }
  }
  int error = MPI_Wait(request, status);
  *done = 1;
  if (error != MPI_SUCCESS) {
    /* The error may be the library's own, and leave the request running. */
    PMPI_Test(request, done, MPI_STATUS_IGNORE);
  }
  return error;
}
