/* A profiling layer that makes a faulty library: FAULT says what the last rank does wrong. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int has_fault(const char *name) {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  return rank == size - 1 && strstr(getenv("FAULT"), name) != NULL;
}

int MPI_Scan(const void *input, void *result, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm) {
  int error = PMPI_Scan(input, result, count, type, op, comm);
  if (has_fault("corrupt")) {
    *(int *)result += 100;
  }
  return error;
}

/* The other ranks wait for this one in the call. */
int MPI_Intercomm_merge(MPI_Comm inter, int high, MPI_Comm *merged) {
  if (has_fault("crash")) {
    raise(SIGKILL);
  }
  return has_fault("error") ? MPI_ERR_INTERN : PMPI_Intercomm_merge(inter, high, merged);
}
