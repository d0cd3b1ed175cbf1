/* Completing and cancelling requests. */
#include "batches.h"
#include "outcome.h"
#include "profiler.h"
#include "waits.h"

#include <stdlib.h>

#define CHAPTER RequestCalls

/* The most slots in one range, as in RequestTable.java. */
enum { PIECE = 1024 };

/* The table of handles, and room for a range's outcomes. Only the holder of the gate uses these. */
static jlong *table;
static gw_outcome *outcomes;

/* MPI_Testsome's arguments, and the slot that each request came from. */
static struct {
  MPI_Request requests[PIECE];
  int slots[PIECE];
  int indices[PIECE];
  MPI_Status statuses[PIECE];
} list;

SHIM(void, useTable, jlong handles, jlong room) {
  table = PTR(handles);
  outcomes = PTR(room);
}

/*
 * Polls one slot, and counts the polls that fail. Returns the number of outcomes that this wrote,
 * or the negated error code.
 */
static inline int test_one(int slot, int *polls, gw_outcome *outcome) {
  jlong handle = labs(table[slot]);
  if (handle >= GW_BATCH_MARK) {
    int finished = gw_batch_test(PTR(handle - GW_BATCH_MARK), *polls);
    *outcome = (gw_outcome){.verdict = gw_verdict(slot, 0, 0, MPI_SUCCESS)};
    table[slot] = finished > 0 ? 0 : table[slot];
    return finished;
  }
  MPI_Request request = REQUEST(handle);
  MPI_Status status = {0};
  int done = 0;
  int error = MPI_SUCCESS;
  do {
    error = gw_test(&request, *polls, &done, &status);
  } while (error == MPI_SUCCESS && !done && gw_poll_again(polls));
  /* An error that leaves the request running is the library's, and not this operation's. */
  if (!done && request != MPI_REQUEST_NULL) {
    return -error;
  }
  gw_report(outcome, slot, error, &status, request);
  table[slot] = 0;
  return 1;
}

/* Tests the requests in the list. */
static int test_list(int count, int polls, gw_outcome *results) {
  int done = 0;
  int error = MPI_SUCCESS;
  do {
    error = gw_blocks(polls)
                ? MPI_Waitsome(count, list.requests, &done, list.indices, list.statuses)
                : MPI_Testsome(count, list.requests, &done, list.indices, list.statuses);
  } while (error == MPI_SUCCESS && done == 0 && gw_poll_again(&polls));
  if (error != MPI_SUCCESS && done <= 0) {
    return -error;
  }
  for (int i = 0; i < done; i++) {
    int index = list.indices[i];
    gw_report(&results[i], list.slots[index],
              error == MPI_SUCCESS ? MPI_SUCCESS : list.statuses[i].MPI_ERROR, &list.statuses[i],
              list.requests[index]);
    table[list.slots[index]] = 0;
  }
  return done < 0 ? 0 : done;
}

/* Outcomes that were written count for more than an error, which the next poll will meet again. */
static inline int sum(int done, int more) { return more < 0 && done > 0 ? done : done + more; }

/* Under a profiler only a wait takes a list, since MPI 3.1 cannot just look at one. */
static int may_list(int from, int count, int polls) {
  int lists = !gw_profiled || gw_blocks(polls);
  for (int slot = from; gw_profiled && lists && slot < from + count; slot++) {
    lists = table[slot] >= 0;
  }
  return lists;
}

static int test_range(int from, int count, int polls) {
  int lists = may_list(from, count, polls);
  int listed = 0;
  int done = 0;
  int alone = 0;
  do {
    listed = 0;
    for (int slot = from; slot < from + count; slot++) {
      if (table[slot] > 0 && lists) {
        list.slots[listed] = slot;
        list.requests[listed++] = REQUEST(table[slot]);
      } else if (table[slot] != 0) {
        alone = 1;
        done += test_one(slot, &(int){1}, &outcomes[done]) > 0;
      }
    }
    if (listed > 0) {
      done = sum(done, test_list(listed, alone ? 1 : polls, outcomes + done));
    }
  } while (alone && done == 0 && gw_poll_again(&polls));
  return done;
}

/* The library frees each request while it is still in the cache, and later ones are on their way.
 */
static int test_in_turn(int from, int count, int polls) {
  int done = 0;
  for (int more = 1; done < count && more > 0; done = sum(done, more)) {
    more = test_one(from + done, &polls, &outcomes[done]);
  }
  return done;
}

SHIM(jint, test, jint from, jint count, jboolean inTurn, jint polls) {
  return inTurn ? test_in_turn(from, count, polls) : test_range(from, count, polls);
}

SHIM(jlong, startStanding, jlong quiet) {
  MPI_Comm *comm = PTR(quiet);
  MPI_Request request = MPI_REQUEST_NULL;
  int error = PMPI_Comm_dup(MPI_COMM_SELF, comm);
  error = error != MPI_SUCCESS ? error : PMPI_Comm_set_errhandler(*comm, MPI_ERRORS_RETURN);
  error = error != MPI_SUCCESS ? error : PMPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, *comm, &request);
  return gw_started(error, &request);
}

SHIM(jint, endStanding, jlong standing, jlong quiet) {
  MPI_Request request = REQUEST(standing);
  MPI_Comm comm = COMM(quiet);
  int error = PMPI_Send(NULL, 0, MPI_BYTE, 0, 0, comm);
  error = error != MPI_SUCCESS ? error : PMPI_Wait(&request, MPI_STATUS_IGNORE);
  return error != MPI_SUCCESS ? error : PMPI_Comm_free(&comm);
}

SHIM(jint, cancel, jlong handle) {
  MPI_Request request = REQUEST(handle);
  return handle == 0 ? MPI_SUCCESS : MPI_Cancel(&request);
}
