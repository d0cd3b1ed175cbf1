/* A profiling layer that makes any library grant only MPI_THREAD_SINGLE. */
#include <mpi.h>

int MPI_Init_thread(int *argc, char ***argv, __attribute__((unused)) int required, int *provided) {
  return PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, provided);
}
