/*
 * Usage: thread_level FOLDER [LEVEL]
 *
 * Prints a line for each round: the nanoseconds of an 8-byte ping-pong, an allreduce and a message
 * among 48 in flight. A process has one thread level, so two jobs take turns: one at LEVEL, as the
 * library numbers it, and one without that argument at SINGLE. Each rank sleeps on its own named
 * pipe in FOLDER, "ours0" to "single1", until its counterpart has finished a round.
 */
#include "../twins/loops.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PING_PONG, ALL_REDUCE, STREAM, CASES };
enum { ROUNDS = 15, OPERATIONS = 2400, IN_FLIGHT = 48 };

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

static double fastest(int which) {
  double best = 1e18;
  for (int style = BLOCKING; style <= (which == STREAM ? POLLED_ONE_BY_ONE : POLLED); style++) {
    double nanos = sample(which, style);
    best = nanos < best ? nanos : best;
  }
  return best;
}

static void require(int condition, const char *what) {
  if (!condition) {
    perror(what);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

/* Opens for both reading and writing, which does not wait for the other end. */
static int open_pipe(const char *folder, int single) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s%d", folder, single ? "single" : "ours", world_rank());
  int descriptor = open(path, O_RDWR);
  require(descriptor >= 0, path);
  return descriptor;
}

int main(int argc, char **argv) {
  int single = argc < 3;
  int provided = 0;
  MPI_Init_thread(NULL, NULL, single ? MPI_THREAD_SINGLE : atoi(argv[2]), &provided);
  int mine = open_pipe(argv[1], single);
  int other = open_pipe(argv[1], !single);
  char turn = 0;
  if (single) {
    require(write(other, &turn, 1) == 1, "write");
  }
  for (int round = 0; round < ROUNDS; round++) {
    require(read(mine, &turn, 1) == 1, "read");
    /* Not counted: the ranks have just woken up. */
    sample(PING_PONG, POLLED);
    for (int which = 0; which < CASES; which++) {
      double nanos = fastest(which);
      if (world_rank() == 0) {
        printf("%.1f%c", nanos, which + 1 < CASES ? ' ' : '\n');
      }
    }
    require(write(other, &turn, 1) == 1, "write");
  }
  /* The job that went first must not finalize during the other's last round. */
  if (!single) {
    require(read(mine, &turn, 1) == 1, "read");
  }
  return MPI_Finalize();
}
