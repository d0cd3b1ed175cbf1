/* The exchanges of short messages, for the twins and for programs with no JVM. */
#ifndef GANGWAY_LOOPS_H
#define GANGWAY_LOOPS_H

#include <mpi.h>

/* The ways to wait. Which is fastest depends on the library. MessageTwins has the same numbers. */
enum { BLOCKING, POLLED, POLLED_ONE_BY_ONE };

enum { MOST_IN_FLIGHT = 256 };

static inline int world_rank(void) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline void finish(MPI_Request *request, int style) {
  if (style == BLOCKING) {
    MPI_Wait(request, MPI_STATUS_IGNORE);
  }
  for (int done = style == BLOCKING; !done;) {
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
  }
}

static inline void finish_all(MPI_Request *requests, int count, int style) {
  /* Hides the constant from gcc, which takes MPICH's for an array that is too short. */
  MPI_Status *volatile ignore = MPI_STATUSES_IGNORE;
  if (style == BLOCKING) {
    MPI_Waitall(count, requests, ignore);
  } else if (style == POLLED) {
    for (int done = 0; !done;) {
      MPI_Testall(count, requests, &done, ignore);
    }
  } else {
    for (int i = 0; i < count; i++) {
      finish(&requests[i], style);
    }
  }
}

static inline void put(const double *data, int count, int peer, int style) {
  if (style == BLOCKING) {
    MPI_Send(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
  } else {
    MPI_Request request;
    MPI_Isend(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &request);
    finish(&request, style);
  }
}

static inline void take(double *data, int count, int peer, int style) {
  if (style == BLOCKING) {
    MPI_Recv(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    MPI_Request request;
    MPI_Irecv(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &request);
    finish(&request, style);
  }
}

static inline void pass(double *data, int count, int sender, int rank, int style) {
  if (rank == sender) {
    put(data, count, 1 - rank, style);
  } else {
    take(data, count, 1 - rank, style);
  }
}

/* Starts rank 0's send to rank 1, or rank 1's receive of it. */
static inline void start(double *data, int count, int rank, MPI_Request *request) {
  if (rank == 0) {
    MPI_Isend(data, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, request);
  } else {
    MPI_Irecv(data, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, request);
  }
}

static inline void ping_pong(double *data, int count, int style, int times) {
  int rank = world_rank();
  for (int i = 0; i < 2 * times; i++) {
    pass(data, count, i % 2, rank, style);
  }
}

/* Rank 0 sends several messages at once, and rank 1 answers when it has them all. */
static inline void stream(double *data, int count, int in_flight, int style, int times) {
  int rank = world_rank();
  MPI_Request requests[MOST_IN_FLIGHT];
  for (int i = 0; i < times; i++) {
    for (int j = 0; j < in_flight; j++) {
      start(data + (long)count * j, count, rank, &requests[j]);
    }
    finish_all(requests, in_flight, style);
    pass(data, 1, 1, rank, style);
  }
}

#define REPEAT(blocking, async, ...)                \
  for (int i = 0; i < times; i++) {                 \
    if (style != BLOCKING) {                        \
      MPI_Request request;                          \
      async(__VA_ARGS__, MPI_COMM_WORLD, &request); \
      finish(&request, style);                      \
    } else {                                        \
      blocking(__VA_ARGS__, MPI_COMM_WORLD);        \
    }                                               \
  }

static inline void all_reduce(const double *in, double *out, int count, int style, int times) {
  REPEAT(MPI_Allreduce, MPI_Iallreduce, in, out, count, MPI_DOUBLE, MPI_SUM)
}

#endif
