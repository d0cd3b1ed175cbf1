/* A spawned C rank, which tells its parents which of the spawn's programs it is. */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  MPI_Comm parent;
  int *program = NULL;
  int found = 0;
  int parents[2] = {-1, -1};
  MPI_Init(&argc, &argv);
  MPI_Comm_get_parent(&parent);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, (void *)&program, &found);
  /* The hint wdir names the folder that holds this program. */
  if (!found || argc != 2 || strcmp(argv[1], "child") != 0 || access("child", X_OK) != 0) {
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Allgather(program, 1, MPI_INT, parents, 1, MPI_INT, parent);
  MPI_Comm_disconnect(&parent);
  MPI_Finalize();
  return parents[0] == 0 && parents[1] == 1 ? 0 : 1;
}
