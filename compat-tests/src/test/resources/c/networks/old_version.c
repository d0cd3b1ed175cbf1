/* A profiling layer that makes the library call itself what OLD_VERSION says. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int MPI_Get_library_version(char *version, int *length) {
  *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", getenv("OLD_VERSION"));
  return MPI_SUCCESS;
}
