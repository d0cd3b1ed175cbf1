/* A native library that takes handles from Java and calls MPI itself. */
#include <jni.h>
#include <mpi.h>
#include <stdint.h>

#define NATIVE(type, name, ...)                                                         \
  JNIEXPORT type JNICALL Java_io_gangway_compat_communicators_NativeHandlesTest_##name( \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, __VA_ARGS__)

#ifdef MPI_ABI_VERSION
#define FROM_FORTRAN(kind, number) MPI_##kind##_fromint(number)
#define COMM_TO_FORTRAN(comm) MPI_Comm_toint(comm)
#else
#define FROM_FORTRAN(kind, number) MPI_##kind##_f2c(number)
#define COMM_TO_FORTRAN(comm) MPI_Comm_c2f(comm)
#endif

/* Takes either form of a handle. */
#define HANDLE(type, kind, given) \
  (fortran ? FROM_FORTRAN(kind, (int)(given)) : (type)(intptr_t)(given))

NATIVE(jint, reduce, jboolean fortran, jlong comm, jlong type, jlong op, jint value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, HANDLE(MPI_Datatype, Type, type), HANDLE(MPI_Op, Op, op),
                HANDLE(MPI_Comm, Comm, comm));
  return value;
}

NATIVE(jint, groupRank, jboolean fortran, jlong group) {
  int rank = -1;
  MPI_Group_rank(HANDLE(MPI_Group, Group, group), &rank);
  return rank;
}

NATIVE(jlong, windowSize, jboolean fortran, jlong window) {
  const MPI_Aint *size = NULL;
  int found = 0;
  MPI_Win_get_attr(HANDLE(MPI_Win, Win, window), MPI_WIN_SIZE, (void *)&size, &found);
  return found ? *size : -1;
}

NATIVE(jlong, fileSize, jboolean fortran, jlong file) {
  MPI_Offset size = -1;
  MPI_File_get_size(HANDLE(MPI_File, File, file), &size);
  return size;
}

/* A communicator that numbers the world's ranks backwards. */
NATIVE(jlong, reversed, jboolean fortran) {
  int rank = 0;
  MPI_Comm comm;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  return fortran ? COMM_TO_FORTRAN(comm) : (jlong)(intptr_t)comm;
}

/* Frees a communicator, and returns this process's rank in it. */
NATIVE(jint, release, jboolean fortran, jlong handle) {
  int rank = -1;
  MPI_Comm comm = HANDLE(MPI_Comm, Comm, handle);
  MPI_Comm_rank(comm, &rank);
  return MPI_Comm_free(&comm) == MPI_SUCCESS ? rank : -1;
}
