/* Prints the time of day in milliseconds as soon as MPI has started. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

int main(void) {
  MPI_Init(NULL, NULL);
  struct timespec now = {0};
  clock_gettime(CLOCK_REALTIME, &now);
  printf("%ld\n", now.tv_sec * 1000 + now.tv_nsec / 1000000);
  return MPI_Finalize();
}
