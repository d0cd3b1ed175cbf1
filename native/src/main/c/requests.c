/* Completing, starting and cancelling requests. */
#include "batches.h"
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

/* Polls one request. Returns the number of outcomes that this wrote, or the negated error code. */
static inline int test_one(jlong handle, int index, int polls, gw_outcome *outcome) {
  if (handle >= GW_BATCH_MARK) {
    *outcome = (gw_outcome){.verdict = gw_verdict(index, 0, MPI_SUCCESS)};
    return gw_batch_test(PTR(handle - GW_BATCH_MARK), polls);
  }
  MPI_Request request = REQUEST(handle);
  MPI_Status status = {0};
  int done = 0;
  int error = MPI_SUCCESS;
  do {
    error = MPI_Test(&request, &done, &status);
  } while (error == MPI_SUCCESS && !done && --polls > 0 && !gw_gate_wanted());
  /* An error that leaves the request running is the library's, and not this operation's. */
  if (!done && request != MPI_REQUEST_NULL) {
    return -error;
  }
  gw_report(outcome, index, error, &status, request);
  return 1;
}

/* Tests those whose handles are negated, each by itself. */
static int test_alone(int count, const jlong *handles, gw_outcome *outcomes) {
  int done = 0;
  for (int i = 0; i < count; i++) {
    if (handles[i] < 0) {
      done += test_one(-handles[i], i, 1, &outcomes[done]) > 0;
    }
  }
  return done;
}

/* Tests the requests in the room. */
static int test_list(int count, int polls, gw_outcome *outcomes) {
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
    gw_report(&outcomes[i], index, error == MPI_SUCCESS ? MPI_SUCCESS : room.statuses[i].MPI_ERROR,
              &room.statuses[i], room.requests[index]);
  }
  return done < 0 ? 0 : done;
}

/* Outcomes that were written count for more than an error, which the next poll will meet again. */
static inline int sum(int done, int more) { return more < 0 && done > 0 ? done : done + more; }

static int test_some(int count, const jlong *handles, int polls, gw_outcome *outcomes) {
  if (!make_room(count)) {
    return -MPI_ERR_NO_MEM;
  }
  jlong signs = 0;
  for (int i = 0; i < count; i++) {
    signs |= handles[i];
    room.requests[i] = handles[i] < 0 ? MPI_REQUEST_NULL : REQUEST(handles[i]);
  }
  if (signs >= 0) {
    return test_list(count, polls, outcomes);
  }
  int done = 0;
  do {
    done = test_alone(count, handles, outcomes);
    done = sum(done, test_list(count, 1, outcomes + done));
  } while (done == 0 && --polls > 0 && !gw_gate_wanted());
  return done;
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
  int last = test_one(labs(given[count - 1]), count - 1, polls, results);
  return count == 1 || last < 0 ? last : sum(last, test_some(count - 1, given, 1, results + last));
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

/* Open MPI may swap a buffered send's request for a new one. */
static inline jlong start(jlong handle) {
  MPI_Request request = REQUEST(handle);
  return gw_started(MPI_Start(&request), &request);
}

SHIM(jlong, start, jlong handle) { return start(handle); }

/* MPI_Startall may choose any order, and does not tell which have started when one fails. */
SHIM(void, startAll, jint count, jlong handles) {
  jlong *list = PTR(handles);
  for (int i = 0; i < count; i++) {
    list[i] = list[i] == 0 ? 0 : start(list[i]);
    if (list[i] < 0) {
      return;
    }
  }
}

SHIM(jint, cancel, jlong handle) {
  MPI_Request request = REQUEST(handle);
  return MPI_Cancel(&request);
}

SHIM(jint, free, jlong handle) {
  MPI_Request request = REQUEST(handle);
  return MPI_Request_free(&request);
}
