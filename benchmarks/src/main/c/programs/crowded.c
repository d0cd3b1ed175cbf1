/* The allreduce of CrowdedSuite.java, polled and blocking. Prints its cells for table.awk. */
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* As in CrowdedSuite.java. */
enum { ROUNDS = 9 };
static const double ROUND_SECONDS = 0.03;

static double sum(double own, int polled) {
  double total = 0;
  if (!polled) {
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
  }
  MPI_Request request;
  MPI_Iallreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  int done = 0;
  for (MPI_Test(&request, &done, MPI_STATUS_IGNORE); !done;) {
    sched_yield();
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  }
  return total;
}

/* The sum tells all ranks when some rank's time is up. */
static double round_micros(int polled) {
  sum(0, polled);
  double begin = MPI_Wtime();
  int calls = 1;
  while (sum(MPI_Wtime() - begin > ROUND_SECONDS, polled) == 0) {
    calls++;
  }
  return (MPI_Wtime() - begin) * 1e6 / calls;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  MPI_Init(NULL, NULL);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int polled = 1; polled >= 0; polled--) {
    double micros[ROUNDS];
    round_micros(polled);
    for (int round = 0; round < ROUNDS; round++) {
      micros[round] = round_micros(polled);
    }
    qsort(micros, ROUNDS, sizeof *micros, ascending);
    if (rank == 0) {
      printf("cell\tAllreduce, 8 B, in C, %s\t\t%.0f\t%.0f\n", polled ? "polled" : "library",
             micros[ROUNDS / 2], micros[ROUNDS - 1]);
    }
  }
  return MPI_Finalize();
}
