/* The C loops that the benchmarks alternate with their Java twins, inside one process. */
#ifndef GANGWAY_TWINS_H
#define GANGWAY_TWINS_H

#include "loops.h"

#include <jni.h>
#include <mpi.h>

/* Defines the static native method `name` of the benchmarks' class `owner`. */
#define TWIN(owner, type, name, ...)                                  \
  JNIEXPORT type JNICALL Java_io_gangway_benchmarks_##owner##_##name( \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass cls, ##__VA_ARGS__)

#define ADDRESS(buffer) (*env)->GetDirectBufferAddress(env, buffer)

static inline int world_size(void) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

static inline double over_all_ranks(double value, MPI_Op op) {
  double result = 0;
  MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  return result;
}

#endif
