#include "twins.h"

#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { WINDOW = 64 };

static inline void put(const char *data, int count, int peer, int polled) {
  if (polled) {
    MPI_Request request;
    MPI_Isend(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &request);
    finish(&request, 1);
  } else {
    MPI_Send(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
  }
}

static inline void take(char *data, int count, int peer, int polled) {
  if (polled) {
    MPI_Request request;
    MPI_Irecv(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &request);
    finish(&request, 1);
  } else {
    MPI_Recv(data, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

/* With a `home`, each message is copied from it before the send and back after the receive. */
TWIN(MessageTwins, void, pingPong, jobject buffer, jobject home, jint count, jboolean polled,
     jint times) {
  char *data = ADDRESS(buffer);
  char *array = home == NULL ? NULL : ADDRESS(home);
  size_t bytes = count * sizeof(double);
  int rank = world_rank();
  for (int i = 0; i < 2 * times; i++) {
    if (i % 2 == rank) {
      if (array != NULL) {
        memcpy(data, array, bytes);
      }
      put(data, count, 1 - rank, polled);
    } else {
      take(data, count, 1 - rank, polled);
      if (array != NULL) {
        memcpy(array, data, bytes);
      }
    }
  }
}

static void finish_all(MPI_Request *requests, int polled) {
  MPI_Status *volatile ignore = MPI_STATUSES_IGNORE;
  if (!polled) {
    MPI_Waitall(WINDOW, requests, ignore);
  }
  for (int done = !polled; !done;) {
    MPI_Testall(WINDOW, requests, &done, ignore);
  }
}

static inline void acknowledge(char *data, int rank, int polled) {
  if (rank == 0) {
    take(data, 1, 1, polled);
  } else {
    put(data, 1, 0, polled);
  }
}

TWIN(MessageTwins, void, stream, jobject buffer, jint count, jboolean polled, jint times) {
  char *data = ADDRESS(buffer);
  int rank = world_rank();
  MPI_Request requests[WINDOW];
  for (int i = 0; i < times; i++) {
    for (int j = 0; j < WINDOW; j++) {
      char *slot = data + sizeof(double) * count * j;
      if (rank == 0) {
        MPI_Isend(slot, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[j]);
      } else {
        MPI_Irecv(slot, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[j]);
      }
    }
    finish_all(requests, polled);
    acknowledge(data, rank, polled);
  }
}

TWIN(MessageTwins, void, batch, jobject buffer, jboolean polled, jint times) {
  char *data = ADDRESS(buffer);
  int rank = world_rank();
  MPI_Request requests[WINDOW];
  for (int j = 0; j < WINDOW; j++) {
    char *slot = data + sizeof(double) * j;
    if (rank == 0) {
      MPI_Send_init(slot, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[j]);
    } else {
      MPI_Recv_init(slot, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[j]);
    }
  }
  for (int i = 0; i < times; i++) {
    MPI_Startall(WINDOW, requests);
    finish_all(requests, polled);
    acknowledge(data, rank, polled);
  }
  for (int j = 0; j < WINDOW; j++) {
    MPI_Request_free(&requests[j]);
  }
}

TWIN(MessageTwins, void, persistentPingPong, jobject buffer, jint count, jboolean polled,
     jint times) {
  int rank = world_rank();
  MPI_Request requests[2];
  MPI_Send_init(ADDRESS(buffer), count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[rank]);
  MPI_Recv_init(ADDRESS(buffer), count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD,
                &requests[1 - rank]);
  for (int i = 0; i < 2 * times; i++) {
    MPI_Start(&requests[i % 2]);
    finish(&requests[i % 2], polled);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

#define REPEAT(blocking, async, ...)                \
  for (int i = 0; i < times; i++) {                 \
    if (polled) {                                   \
      MPI_Request request;                          \
      async(__VA_ARGS__, MPI_COMM_WORLD, &request); \
      finish(&request, 1);                          \
    } else {                                        \
      blocking(__VA_ARGS__, MPI_COMM_WORLD);        \
    }                                               \
  }

TWIN(MessageTwins, void, allReduce, jobject input, jobject result, jint count, jboolean polled,
     jint times) {
  const char *in = ADDRESS(input);
  char *out = ADDRESS(result);
  REPEAT(MPI_Allreduce, MPI_Iallreduce, in, out, count, MPI_DOUBLE, MPI_SUM)
}

TWIN(MessageTwins, void, broadcast, jobject buffer, jint count, jboolean polled, jint times) {
  char *data = ADDRESS(buffer);
  REPEAT(MPI_Bcast, MPI_Ibcast, data, count, MPI_DOUBLE, i % 2)
}

TWIN(MessageTwins, void, allToAll, jobject input, jobject result, jint count, jboolean polled,
     jint times) {
  const char *in = ADDRESS(input);
  char *out = ADDRESS(result);
  REPEAT(MPI_Alltoall, MPI_Ialltoall, in, count, MPI_DOUBLE, out, count, MPI_DOUBLE)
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

/* The least that any binding can do: one JNI call per MPI call, with nothing checked or kept. */
static double bare_data[WINDOW];
static MPI_Request bare_requests[WINDOW];

TWIN(MessageTwins, void, bareSend, jint peer) { put((char *)bare_data, 1, peer, 1); }

TWIN(MessageTwins, void, bareReceive, jint peer) { take((char *)bare_data, 1, peer, 1); }

TWIN(MessageTwins, void, bareStart, jboolean send, jint slot) {
  if (send) {
    MPI_Isend(&bare_data[slot], 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &bare_requests[slot]);
  } else {
    MPI_Irecv(&bare_data[slot], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &bare_requests[slot]);
  }
}

TWIN(MessageTwins, void, bareWaitAll) { finish_all(bare_requests, 0); }

TWIN(MessageTwins, void, bareAllReduce) {
  MPI_Allreduce(&bare_data[0], &bare_data[WINDOW / 2], 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}
