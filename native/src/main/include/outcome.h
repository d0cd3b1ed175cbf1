/* MPI_Status differs between ABIs, so Java reads this one layout instead (Outcomes.java). */
#ifndef GANGWAY_OUTCOME_H
#define GANGWAY_OUTCOME_H

#include "gangway.h"

typedef struct {
  int64_t bytes;
  /* The request as MPI left it, or the message of a matched probe. */
  int64_t handle;
  int32_t source;
  int32_t tag;
  int32_t error;
  int32_t cancelled;
  /* The request's place in the list that was tested. */
  int32_t index;
} gw_outcome;

_Static_assert(sizeof(gw_outcome) == 40, "Outcomes.java has the same size");

/*
 * The hidden fields are part of Open MPI's and MPICH's ABIs. Reading them saves two library calls
 * between a message's arrival and the program's answer.
 */
static inline void gw_describe(const MPI_Status *status, gw_outcome *outcome) {
  outcome->source = status->MPI_SOURCE;
  outcome->tag = status->MPI_TAG;
#if defined(GW_ABI_OPENMPI)
  outcome->bytes = (int64_t)status->_ucount;
  outcome->cancelled = status->_cancelled;
#elif defined(GW_ABI_MPICH)
  uint32_t high = (uint32_t)status->count_hi_and_cancelled;
  outcome->bytes = (int64_t)((uint64_t)(high >> 1U) << 32U | (uint32_t)status->count_lo);
  outcome->cancelled = (int32_t)(high & 1U);
#else
  MPI_Count bytes = 0;
  MPI_Get_count_c(status, MPI_BYTE, &bytes);
  outcome->bytes = bytes;
  MPI_Test_cancelled(status, &outcome->cancelled);
#endif
}

#endif
