/* Starts persistent requests, or the recipes that stand for them (PersistentMessage.java). */
#ifndef GANGWAY_RECIPES_H
#define GANGWAY_RECIPES_H

#include "gangway.h"

/* Added to a recipe's address, it makes a handle that no request has. */
#define GW_RECIPE_MARK ((jlong)1 << 61)

/*
 * Starts a recipe or a persistent request of the library's. Returns the request, 0 for a send that
 * is already complete, or the negated error code.
 */
jlong gw_start(jlong handle);

/* MPI_Isend in one of the modes, with the same result. */
jlong gw_start_send(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                    int mode);

#endif
