/* Swaps a receive's datatype for one that cannot be overrun. OverrunGuard.java says why. */
#ifndef GANGWAY_OVERRUN_GUARD_H
#define GANGWAY_OVERRUN_GUARD_H

#include "gangway.h"

/* As in OverrunGuard.java. */
enum { GW_UNGUARDED, GW_GUARD_PREDEFINED, GW_GUARD_DERIVED };

/* MPI_Irecv and MPI_Recv_init. */
typedef int gw_receive(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

int gw_receive_guarded(gw_receive *post, int guard, void *data, int count, MPI_Datatype type,
                       int peer, int tag, MPI_Comm comm, MPI_Request *request);

/* The bytes of a message, without the room that the guard may have added. Any thread may ask. */
int64_t gw_unguarded_bytes(int count, MPI_Datatype type);

#define GUARDED(post, guard, ...) \
  ((guard) == GW_UNGUARDED ? post(__VA_ARGS__) : gw_receive_guarded(post, guard, __VA_ARGS__))

#endif
