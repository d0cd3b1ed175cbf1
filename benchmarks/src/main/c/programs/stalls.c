/* The cases of ProgressSuite.java in plain C. The arguments name those to run. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { RESULT = 500000, SHORT = 81536, QUEUED = 2000, SMALL = 1024, LARGE = 64 << 20 };

static const double COMPUTE_MS = 500;
static const double LATE_MS = 20;
static int rank;
static char *data;

static double millis(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double now(void) { return millis(CLOCK_MONOTONIC); }

static void compute(double duration) {
  for (double end = now() + duration; now() < end;) {
  }
}

static double receive_late(int messages, int bytes) {
  compute(LATE_MS);
  double start = now();
  for (int i = 0; i < messages; i++) {
    MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return now() - start;
}

static double send_then_compute(int messages, int bytes) {
  static MPI_Request requests[QUEUED];
  static MPI_Status statuses[QUEUED];
  if (rank == 1) {
    return receive_late(messages, bytes);
  }
  for (int i = 0; i < messages; i++) {
    MPI_Isend(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
  }
  compute(COMPUTE_MS);
  MPI_Waitall(messages, requests, statuses);
  return 0;
}

static double send_to_computing_rank(void) {
  if (rank == 1) {
    MPI_Request request;
    MPI_Irecv(data, SHORT, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    compute(COMPUTE_MS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return 0;
  }
  compute(LATE_MS);
  double start = now();
  MPI_Send(data, SHORT, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  return now() - start;
}

static double buffered_send_then_compute(void) {
  if (rank == 1) {
    return receive_late(1, RESULT);
  }
  MPI_Bsend(data, RESULT, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  compute(COMPUTE_MS);
  return 0;
}

/* The receiver sees the last byte land without calling MPI, and gives up after the compute time. */
static double transfer(int sleeping) {
  volatile char *last = data + LARGE - 1;
  *last = (char)(rank == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = now();
  MPI_Request request;
  if (rank == 0) {
    MPI_Isend(data, LARGE, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    usleep(sleeping ? (useconds_t)(COMPUTE_MS * 1000) : 0);
  } else {
    MPI_Irecv(data, LARGE, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    while (sleeping && !*last && now() - start < COMPUTE_MS) {
      usleep(500);
    }
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return rank == 1 ? now() - start : 0;
}

static double slowdown(void) {
  MPI_Request request;
  MPI_Irecv(data, 1, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &request);
  double cpu = millis(CLOCK_THREAD_CPUTIME_ID);
  compute(COMPUTE_MS);
  double percent = 100 * (COMPUTE_MS / (millis(CLOCK_THREAD_CPUTIME_ID) - cpu) - 1);
  MPI_Send(data + 1, 1, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return percent;
}

static double idle(void) {
  double cpu = millis(CLOCK_PROCESS_CPUTIME_ID);
  usleep((useconds_t)(COMPUTE_MS * 1000));
  return 100 * (millis(CLOCK_PROCESS_CPUTIME_ID) - cpu) / COMPUTE_MS;
}

static double worst(double mine) {
  MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return mine;
}

static double measure(const char *name) {
  if (strcmp(name, "isend") == 0) {
    return send_then_compute(1, RESULT);
  }
  if (strcmp(name, "send") == 0) {
    return send_to_computing_rank();
  }
  if (strcmp(name, "queued") == 0) {
    return send_then_compute(QUEUED, SMALL);
  }
  if (strcmp(name, "buffered") == 0) {
    return buffered_send_then_compute();
  }
  if (strcmp(name, "asleep") == 0) {
    double blocking = worst(transfer(0));
    return worst(transfer(1)) / blocking;
  }
  return strcmp(name, "slowdown") == 0 ? slowdown() : idle();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  data = calloc(LARGE, 1);
  void *buffer = malloc(2L * RESULT);
  MPI_Buffer_attach(buffer, 2 * RESULT);
  worst(transfer(0));
  for (int i = 1; i < argc; i++) {
    double figure = worst(measure(argv[i]));
    if (rank == 0) {
      printf("%s %.2f\n", argv[i], figure);
    }
  }
  return MPI_Finalize();
}
