/* A profiler to preload, which reports what it is told. */
#include <stdio.h>

int MPI_Pcontrol(int level, ...) {
  printf("profiling at level %d\n", level);
  return fflush(stdout);
}
