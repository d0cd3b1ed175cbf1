#include "twins.h"

#include <stdint.h>

TWIN(WindowCases, void, move, jlong window, jboolean gets, jobject buffer, jint count, jint times) {
  MPI_Win win = (MPI_Win)(intptr_t)window;
  char *data = ADDRESS(buffer);
  for (int i = 0; i < times; i++) {
    if (gets) {
      MPI_Get(data, count, MPI_DOUBLE, 1, 0, count, MPI_DOUBLE, win);
    } else {
      MPI_Put(data, count, MPI_DOUBLE, 1, 0, count, MPI_DOUBLE, win);
    }
    MPI_Win_flush(1, win);
  }
}

TWIN(ElementCases, void, increment, jlong address, jint count, jint times) {
  double *cells = (double *)(intptr_t)address;
  for (int i = 0; i < times; i++) {
    for (int cell = 0; cell < count; cell++) {
      cells[cell] += 1;
    }
    /* Keeps the compiler from merging the sweeps. */
    __asm__ volatile("" ::: "memory");
  }
}

TWIN(OneSidedSuite, void, write, jlong file, jlong offset, jobject buffer, jint count, jint times) {
  const char *data = ADDRESS(buffer);
  MPI_Status status;
  for (int i = 0; i < times; i++) {
    MPI_File_write_at_all((MPI_File)(intptr_t)file, offset, data, count, MPI_DOUBLE, &status);
  }
}
