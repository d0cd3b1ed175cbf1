/*
 * Prints the nanoseconds of an 8-byte ping-pong, an allreduce and a message among 48 in flight. The
 * argument is a thread level as the library numbers it; with none, the level is SINGLE.
 */
#include "../twins/loops.h"

#include <stdio.h>
#include <stdlib.h>

enum { PING_PONG, ALL_REDUCE, STREAM, CASES };
enum { ROUNDS = 7, OPERATIONS = 2400, IN_FLIGHT = 48 };

static double sample(int which, int style) {
  static double data[IN_FLIGHT];
  MPI_Barrier(MPI_COMM_WORLD);
  double begin = MPI_Wtime();
  if (which == PING_PONG) {
    ping_pong(data, 1, style, OPERATIONS / 2);
  } else if (which == ALL_REDUCE) {
    all_reduce(&data[0], &data[IN_FLIGHT / 2], 1, style, OPERATIONS);
  } else {
    stream(data, 1, IN_FLIGHT, style, OPERATIONS / IN_FLIGHT);
  }
  return (MPI_Wtime() - begin) * 1e9 / OPERATIONS;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median time of the style whose median is least. */
static double fastest(int which) {
  double best = 1e18;
  for (int style = BLOCKING; style <= (which == STREAM ? POLLED_ONE_BY_ONE : POLLED); style++) {
    double nanos[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      nanos[round] = sample(which, style);
    }
    qsort(nanos, ROUNDS, sizeof *nanos, ascending);
    best = nanos[ROUNDS / 2] < best ? nanos[ROUNDS / 2] : best;
  }
  return best;
}

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(NULL, NULL, argc > 1 ? atoi(argv[1]) : MPI_THREAD_SINGLE, &provided);
  for (int which = 0; which < CASES; which++) {
    double nanos = fastest(which);
    if (world_rank() == 0) {
      printf("%.1f%c", nanos, which + 1 < CASES ? ' ' : '\n');
    }
  }
  return MPI_Finalize();
}
