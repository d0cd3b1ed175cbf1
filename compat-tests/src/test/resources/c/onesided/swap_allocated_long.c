/* Swaps 8 bytes of the other rank's allocated window. Open MPI 4 crashes the target. */
#include <mpi.h>
#include <stdint.h>

int main(void) {
  int rank = 0;
  int64_t *base = NULL;
  int64_t values[3] = {1, 0, 0};
  MPI_Win win;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate(16, 8, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&base, &win);
  MPI_Win_lock_all(0, win);
  MPI_Compare_and_swap(&values[0], &values[1], &values[2], MPI_INT64_T, 1 - rank, 0, win);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  return MPI_Finalize();
}
