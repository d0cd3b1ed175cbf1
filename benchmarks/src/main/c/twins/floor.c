/* The least that any binding can do: one JNI call per MPI call, with nothing checked or kept. */
#include "twins.h"

#include <stdint.h>

#define AT(address) ((double *)(intptr_t)(address))
#define WINDOW(handle) ((MPI_Win)(intptr_t)(handle))

static MPI_Request requests[MOST_IN_FLIGHT];

TWIN(FloorCases, jlong, address, jobject buffer) { return (intptr_t)ADDRESS(buffer); }

TWIN(FloorCases, void, pass, jlong data, jint sender, jint rank, jint style) {
  pass(AT(data), 1, sender, rank, style);
}

TWIN(FloorCases, void, start, jlong data, jint rank, jint slot) {
  start(AT(data), 1, rank, &requests[slot]);
}

TWIN(FloorCases, void, finishAll, jint count, jint style) { finish_all(requests, count, style); }

TWIN(FloorCases, void, sum, jlong input, jlong result) {
  MPI_Allreduce(AT(input), AT(result), 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

TWIN(FloorCases, void, put, jlong data, jlong window) {
  MPI_Put(AT(data), 1, MPI_DOUBLE, 1, 0, 1, MPI_DOUBLE, WINDOW(window));
}

TWIN(FloorCases, void, get, jlong data, jlong window) {
  MPI_Get(AT(data), 1, MPI_DOUBLE, 1, 0, 1, MPI_DOUBLE, WINDOW(window));
}

TWIN(FloorCases, void, flush, jlong window) { MPI_Win_flush(1, WINDOW(window)); }
