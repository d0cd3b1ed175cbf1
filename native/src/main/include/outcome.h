/* MPI_Status differs between ABIs, so Java reads this one layout instead (Outcomes.java). */
#ifndef GANGWAY_OUTCOME_H
#define GANGWAY_OUTCOME_H

#include "gangway.h"

typedef struct {
  int64_t bytes;
  /* The message of a matched probe, or the request of a member of a batch. */
  int64_t handle;
  /* The tag in the upper half, and the source in the lower. */
  uint64_t envelope;
  /* From the top: the slot, a bit each for freed after a failure and cancelled, and the error. */
  uint64_t verdict;
} gw_outcome;

_Static_assert(sizeof(gw_outcome) == 32, "Outcomes.java has the same size");

/*
 * Writes the size and the envelope, and tells whether the operation was cancelled.
 *
 * The hidden fields are part of Open MPI's and MPICH's ABIs. Reading them saves two library calls
 * between a message's arrival and the program's answer.
 */
static inline int gw_describe(const MPI_Status *status, gw_outcome *outcome) {
  outcome->envelope = (uint64_t)(uint32_t)status->MPI_TAG << 32U | (uint32_t)status->MPI_SOURCE;
#if defined(GW_ABI_OPENMPI)
  outcome->bytes = (int64_t)status->_ucount;
  return status->_cancelled != 0;
#elif defined(GW_ABI_MPICH)
  uint32_t high = (uint32_t)status->count_hi_and_cancelled;
  outcome->bytes = (int64_t)((uint64_t)(high >> 1U) << 32U | (uint32_t)status->count_lo);
  return (int)(high & 1U);
#else
  MPI_Count bytes = 0;
  PMPI_Get_count_c(status, MPI_BYTE, &bytes);
  outcome->bytes = bytes;
  int cancelled = 0;
  PMPI_Test_cancelled(status, &cancelled);
  return cancelled != 0;
#endif
}

static inline uint64_t gw_verdict(int slot, int freed, int cancelled, int error) {
  return (uint64_t)slot << 34U | (uint64_t)freed << 33U | (uint64_t)cancelled << 32U |
         (uint32_t)error;
}

/* Writes the whole outcome of a request that has completed. */
static inline void gw_report(gw_outcome *outcome, int slot, int error, const MPI_Status *status,
                             MPI_Request request) {
  int freed = error != MPI_SUCCESS && request == MPI_REQUEST_NULL;
  outcome->verdict = gw_verdict(slot, freed, gw_describe(status, outcome), error);
}

#endif
