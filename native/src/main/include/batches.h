/* Persistent requests that Java sees as one (NativeBatch.java). */
#ifndef GANGWAY_BATCHES_H
#define GANGWAY_BATCHES_H

#include "outcome.h"

/* Added to a batch's address, it makes a handle that no request has. */
#define GW_BATCH_MARK ((jlong)1 << 62)

typedef struct {
  int64_t count;
  int64_t open;
  /* Whether to test each request by itself. */
  int64_t singly;
  /* Each holds its member's handle. After them comes room for as many MPI_Requests. */
  gw_outcome outcomes[];
} gw_batch;

/* Returns 1 once every request has its outcome, else 0 or the negated error code. */
int gw_batch_test(gw_batch *batch, int polls);

#endif
