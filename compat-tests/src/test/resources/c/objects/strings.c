/* Rank 1 beside a Java rank 0. It doubles a message, and then a broadcast, as plain chars. */
#include <mpi.h>
#include <stdint.h>
#include <string.h>

enum { TAG = 4, ROOM = 256 };

int main(int argc, char **argv) {
  char text[2 * ROOM];
  MPI_Status status;
  int count;
  int64_t size;

  MPI_Init(&argc, &argv);
  MPI_Recv(text, ROOM, MPI_CHAR, 0, TAG, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_CHAR, &count);
  const char *expected = "Grüße, 世界 🚢";
  if ((size_t)count != strlen(expected) || memcmp(text, expected, count) != 0) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  memcpy(text + count, text, count);
  MPI_Send(text, 2 * count, MPI_CHAR, 0, TAG, MPI_COMM_WORLD);

  memset(text, 0, sizeof text);
  MPI_Bcast(&size, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  MPI_Bcast(text, (int)size, MPI_CHAR, 0, MPI_COMM_WORLD);
  memcpy(text + size, text, size);
  size *= 2;
  MPI_Bcast(&size, 1, MPI_INT64_T, 1, MPI_COMM_WORLD);
  MPI_Bcast(text, (int)size, MPI_CHAR, 1, MPI_COMM_WORLD);
  return MPI_Finalize();
}
