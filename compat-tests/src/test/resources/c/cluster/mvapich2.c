/* Makes an MPICH answer as MVAPICH2 2.3.7 does, where that concerns loading. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The loader takes the file that defines this for the library. */
int PMPI_Init(int *argc, char ***argv) {
  int provided;
  return MPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &provided);
}

int PMPI_Get_library_version(char *text, int *length) {
  *length = sprintf(text, "MVAPICH2 Version      :\t2.3.7\nMVAPICH2 Device       :\tch3:mrail\n");
  return MPI_SUCCESS;
}

int MPI_Get_library_version(char *text, int *length) {
  return PMPI_Get_library_version(text, length);
}

const char *MPIR_CVAR_DEFAULT_THREAD_LEVEL = "MPI_THREAD_SINGLE";

/* It binds unless told not to, and grants no threads when it binds to a core. */
int MPI_Init(int *argc, char ***argv) {
  int serialized = strcmp(MPIR_CVAR_DEFAULT_THREAD_LEVEL, "MPI_THREAD_SERIALIZED") == 0;
  int required = serialized ? MPI_THREAD_SERIALIZED : MPI_THREAD_SINGLE;
  int provided;
  const char *affinity = getenv("MV2_ENABLE_AFFINITY");
  const char *level = getenv("MV2_CPU_BINDING_LEVEL");
  const char *bound = affinity && strcmp(affinity, "0") == 0 ? "nothing" : level ? level : "core";
  printf("bound to %s\n", bound);
  fflush(stdout);
  int wanted = strcmp(bound, "core") == 0 ? MPI_THREAD_SINGLE : required;
  return PMPI_Init_thread(argc, argv, wanted, &provided);
}
