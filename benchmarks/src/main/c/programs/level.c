/* Prints the 8-byte latency in nanoseconds at thread level "single" or "serialized". */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 9, TIMES = 20000 };

static double ping_pong(int rank, int polled) {
  double value = 0;
  double start = MPI_Wtime();
  for (int i = 0; i < 2 * TIMES; i++) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (i % 2 == rank && polled) {
      MPI_Isend(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
    } else if (i % 2 == rank) {
      MPI_Send(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
    } else if (polled) {
      MPI_Irecv(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
    } else {
      MPI_Recv(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    for (int done = !polled; !done;) {
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
  }
  return (MPI_Wtime() - start) * 1e9 / (2 * TIMES);
}

/* Without an argument it only starts and ends MPI, for the start-up benchmark. */
int main(int argc, char **argv) {
  int single = argc < 2 || strcmp(argv[1], "single") == 0;
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(NULL, NULL, single ? MPI_THREAD_SINGLE : MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double best = 1e18;
  for (int round = 0; argc > 1 && round < 2 * ROUNDS; round++) {
    double nanos = ping_pong(rank, round % 2);
    best = nanos < best ? nanos : best;
  }
  if (rank == 0 && argc > 1) {
    printf("%.1f\n", best);
  }
  return MPI_Finalize();
}
