#include "twins.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

TWIN(MessageTwins, void, pingPong, jobject buffer, jint count, jint style, jint times) {
  ping_pong(ADDRESS(buffer), count, style, times);
}

TWIN(MessageTwins, void, stream, jobject buffer, jint count, jint in_flight, jint style,
     jint times) {
  stream(ADDRESS(buffer), count, in_flight, style, times);
}

TWIN(MessageTwins, void, batch, jobject buffer, jint in_flight, jint style, jint times) {
  double *data = ADDRESS(buffer);
  int rank = world_rank();
  MPI_Request requests[MOST_IN_FLIGHT];
  for (int j = 0; j < in_flight; j++) {
    if (rank == 0) {
      MPI_Send_init(&data[j], 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[j]);
    } else {
      MPI_Recv_init(&data[j], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[j]);
    }
  }
  for (int i = 0; i < times; i++) {
    MPI_Startall(in_flight, requests);
    finish_all(requests, in_flight, style);
    pass(data, 1, 1, rank, style);
  }
  for (int j = 0; j < in_flight; j++) {
    MPI_Request_free(&requests[j]);
  }
}

TWIN(MessageTwins, void, persistentPingPong, jobject buffer, jint count, jint style, jint times) {
  int rank = world_rank();
  MPI_Request requests[2];
  MPI_Send_init(ADDRESS(buffer), count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[rank]);
  MPI_Recv_init(ADDRESS(buffer), count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD,
                &requests[1 - rank]);
  for (int i = 0; i < 2 * times; i++) {
    MPI_Start(&requests[i % 2]);
    finish(&requests[i % 2], style);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

TWIN(MessageTwins, void, allReduce, jobject input, jobject result, jint count, jint style,
     jint times) {
  all_reduce(ADDRESS(input), ADDRESS(result), count, style, times);
}

TWIN(MessageTwins, void, broadcast, jobject buffer, jint count, jint style, jint times) {
  char *data = ADDRESS(buffer);
  REPEAT(MPI_Bcast, MPI_Ibcast, data, count, MPI_DOUBLE, i % 2)
}

TWIN(MessageTwins, void, allToAll, jobject input, jobject result, jint count, jint style,
     jint times) {
  const char *in = ADDRESS(input);
  char *out = ADDRESS(result);
  REPEAT(MPI_Alltoall, MPI_Ialltoall, in, count, MPI_DOUBLE, out, count, MPI_DOUBLE)
}

/* Opens many receives from the rank itself, then sends to each and awaits it in turn. */
TWIN(MessageTwins, void, completeOneByOne, jint open) {
  int *values = calloc(open, sizeof *values);
  MPI_Request *requests = calloc(open, sizeof *requests);
  int rank = world_rank();
  for (int i = 0; i < open; i++) {
    MPI_Irecv(&values[i], 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[i]);
  }
  for (int i = 0; i < open; i++) {
    MPI_Send(&i, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  }
  free(requests);
  free(values);
}

TWIN(MessageTwins, jint, threadLevel) {
  int level = 0;
  MPI_Query_thread(&level);
  return level;
}

TWIN(MessageTwins, jlong, pageFaults) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

TWIN(MessageTwins, jlong, processCpuNanos) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}
