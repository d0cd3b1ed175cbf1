#include "batches.h"

#include "profiler.h"
#include "recipes.h"
#include "waits.h"

#define CHAPTER RequestCalls

/* How many requests one MPI_Testsome gets, so that their statuses fit on the stack. */
enum { PIECE = 64 };

/* The verdict of a request that has not completed. */
static const uint64_t OPEN = UINT64_MAX;

static inline MPI_Request *requests_of(gw_batch *batch) {
  return (MPI_Request *)&batch->outcomes[batch->count];
}

SHIM(jint, startBatch, jlong address) {
  gw_batch *batch = PTR(address);
  MPI_Request *requests = requests_of(batch);
  batch->open = 0;
  for (int i = 0; i < batch->count; i++) {
    gw_outcome *member = &batch->outcomes[i];
    jlong request = gw_profiled ? member->handle : gw_start(member->handle);
    if (request < 0) {
      return (jint)-request;
    }
    requests[i] = request == 0 ? MPI_REQUEST_NULL : REQUEST(request);
    member->verdict = request == 0 ? MPI_SUCCESS : OPEN;
    batch->open += request != 0;
  }
  return gw_profiled ? MPI_Startall((int)batch->count, requests) : MPI_SUCCESS;
}

static inline void settle(gw_batch *batch, int index, int error, const MPI_Status *status) {
  gw_report(&batch->outcomes[index], 0, error, status, requests_of(batch)[index]);
  batch->open--;
}

static int test_piece(gw_batch *batch, int first, int count) {
  int indices[PIECE];
  MPI_Status statuses[PIECE];
  int done = 0;
  int error = MPI_Testsome(count, requests_of(batch) + first, &done, indices, statuses);
  for (int i = 0; i < done; i++) {
    settle(batch, first + indices[i], error == MPI_SUCCESS ? error : statuses[i].MPI_ERROR,
           &statuses[i]);
  }
  return done > 0 ? MPI_SUCCESS : error;
}

int gw_batch_test(gw_batch *batch, int polls) {
  /* Polling one request is much cheaper than polling a list, and the last tends to finish last. */
  int lists = !batch->singly && !gw_profiled;
  int at = lists ? (int)batch->count - 1 : 0;
  while (batch->open > 0) {
    while (batch->outcomes[at].verdict != OPEN) {
      at += lists ? -1 : 1;
    }
    MPI_Request *request = &requests_of(batch)[at];
    MPI_Status status = {0};
    int done = 0;
    int error = gw_test(request, polls, &done, &status);
    if (done || *request == MPI_REQUEST_NULL) {
      settle(batch, at, error, &status);
      error = MPI_SUCCESS;
      for (int first = 0; lists && first < at && error == MPI_SUCCESS; first += PIECE) {
        error = test_piece(batch, first, at - first < PIECE ? at - first : PIECE);
      }
    } else if (error == MPI_SUCCESS && !gw_poll_again(&polls)) {
      return 0;
    }
    if (error != MPI_SUCCESS) {
      return -error;
    }
  }
  return 1;
}
