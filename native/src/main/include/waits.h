/* Telling whether data is moving, and the waits that cannot return to Java between polls. */
#ifndef GANGWAY_WAITS_H
#define GANGWAY_WAITS_H

#include "gangway.h"

/*
 * Polls until the request is complete, and frees the core as Backoff.java does. Other threads may
 * take the gate meanwhile if it is shared. Returns the error code.
 */
int gw_wait(MPI_Request *request, int polls, int share_gate, MPI_Status *status);

#endif
