/* Three ranks ask for 1, 2 and 3 ints of a file, and print how many they got in all. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank = 0;
  int count = 0;
  int values[3];
  MPI_File file;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  MPI_File_read_ordered(file, values, rank + 1, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("read %d ints\n", count);
  MPI_File_close(&file);
  return MPI_Finalize();
}
