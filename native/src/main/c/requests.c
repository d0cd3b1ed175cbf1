/* Completing, starting and cancelling requests. */
#include "gate.h"
#include "outcome.h"

#include <stdlib.h>

#define CHAPTER RequestCalls

/* Room for MPI_Testsome's arguments. Only the holder of the gate uses it. */
static struct {
  int capacity;
  MPI_Status *statuses;
  MPI_Request *requests;
  int *indices;
} room;

static int make_room(int count) {
  if (count > room.capacity) {
    size_t capacity = 2 * (size_t)count;
    void *memory = calloc(capacity, sizeof(MPI_Status) + sizeof(MPI_Request) + sizeof(int));
    if (memory == NULL) {
      return 0;
    }
    free(room.statuses);
    room.capacity = (int)capacity;
    room.statuses = memory;
    room.requests = (MPI_Request *)(room.statuses + capacity);
    room.indices = (int *)(room.requests + capacity);
  }
  return 1;
}

static inline void report(gw_outcome *outcome, int index, int error, const MPI_Status *status,
                          MPI_Request request) {
  gw_describe(status, outcome);
  outcome->index = index;
  outcome->error = error;
  outcome->handle = HANDLE(request);
}

static int test_some(int count, const jlong *handles, int polls, gw_outcome *outcomes) {
  if (!make_room(count)) {
    return -MPI_ERR_NO_MEM;
  }
  for (int i = 0; i < count; i++) {
    room.requests[i] = REQUEST(handles[i]);
  }
  int done = 0;
  int error = MPI_SUCCESS;
  do {
    error = MPI_Testsome(count, room.requests, &done, room.indices, room.statuses);
  } while (error == MPI_SUCCESS && done == 0 && --polls > 0 && !gw_gate_wanted());
  if (error != MPI_SUCCESS && done <= 0) {
    return -error;
  }
  for (int i = 0; i < done; i++) {
    int index = room.indices[i];
    report(&outcomes[i], index, error == MPI_SUCCESS ? MPI_SUCCESS : room.statuses[i].MPI_ERROR,
           &room.statuses[i], room.requests[index]);
  }
  return done < 0 ? 0 : done;
}

/* Polls one request, and returns the number of outcomes that this wrote. */
static inline int test_one(jlong handle, int index, int polls, gw_outcome *outcome) {
  MPI_Request request = REQUEST(handle);
  MPI_Status status = {0};
  int done = 0;
  int error = MPI_SUCCESS;
  do {
    error = MPI_Test(&request, &done, &status);
  } while (error == MPI_SUCCESS && !done && --polls > 0 && !gw_gate_wanted());
  if (error == MPI_SUCCESS && !done) {
    return 0;
  }
  report(outcome, index, error, &status, request);
  return 1;
}

SHIM(jint, test, jlong handle, jint polls, jlong outcome) {
  return test_one(handle, 0, polls, PTR(outcome));
}

SHIM(jint, testSome, jint count, jlong handles, jint polls, jlong outcomes) {
  return test_some(count, PTR(handles), polls, PTR(outcomes));
}

SHIM(jint, testAll, jint count, jlong handles, jint polls, jlong outcomes) {
  const jlong *given = PTR(handles);
  gw_outcome *results = PTR(outcomes);
  /* Polling one request is much cheaper than polling a list, and the last tends to finish last. */
  int last = test_one(given[count - 1], count - 1, polls, results);
  int others = count == 1 ? 0 : test_some(count - 1, given, 1, results + last);
  return others >= 0 ? last + others : last > 0 ? last : others;
}

SHIM(jint, burst, jlong standing, jint polls) {
  MPI_Request request = REQUEST(standing);
  int done = 0;
  int error = MPI_SUCCESS;
  for (int i = 0; i < polls && error == MPI_SUCCESS; i++) {
    error = MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (gw_gate_wanted()) {
      break;
    }
  }
  return error;
}

SHIM(jint, start, jlong handle, jlong started) {
  /* Open MPI may swap a buffered send's request for a new one. */
  MPI_Request request = REQUEST(handle);
  int error = MPI_Start(&request);
  *(jlong *)PTR(started) = HANDLE(request);
  return error;
}

SHIM(jint, cancel, jlong handle) {
  MPI_Request request = REQUEST(handle);
  return MPI_Cancel(&request);
}

SHIM(jint, free, jlong handle) {
  MPI_Request request = REQUEST(handle);
  return MPI_Request_free(&request);
}
