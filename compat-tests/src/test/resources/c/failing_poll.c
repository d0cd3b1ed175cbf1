/* A layer beneath the profiling interface, whose MPI_Test fails on the progress engine's thread. */
#include <mpi.h>
#include <string.h>
#include <sys/prctl.h>

int PMPI_Test(MPI_Request *request, int *flag, MPI_Status *status) {
  char thread[16] = "";
  prctl(PR_GET_NAME, thread);
  return strncmp(thread, "gangway-prog", 12) == 0 ? MPI_ERR_INTERN
                                                  : MPI_Test(request, flag, status);
}
