/* Telling whether data is moving, and the waits that cannot return to Java between polls. */
#ifndef GANGWAY_WAITS_H
#define GANGWAY_WAITS_H

#include "gate.h"

/* A wait with no more polls in a round than these offers the core to others between rounds. */
enum { GW_FEW_POLLS = 8 };

/* Naps with the gate held, and tells whether the library is still idle afterwards. */
int gw_doze(void);

/* Counts a poll, and tells whether to make another. A negative count asks for naps between them. */
static inline int gw_poll_again(int *polls) {
  if (gw_gate_wanted()) {
    return 0;
  }
  return *polls > 0 ? --*polls > 0 : ++*polls < 0 && gw_doze();
}

/*
 * Polls until the request is complete, and frees the core as Backoff.java does. Other threads may
 * take the gate meanwhile if it is shared. Returns the error code.
 */
int gw_wait(MPI_Request *request, int polls, int share_gate, MPI_Status *status);

/* Completes a collective that has started, unless that gave an error, and yields meanwhile. */
int gw_await(int error, MPI_Request *request);

#endif
