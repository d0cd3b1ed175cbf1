/* Tries in C what Gangway refuses or leaves out, so that a test can tell whose gap it is. */
#include <jni.h>
#include <mpi.h>
#include <stdint.h>

#define NATIVE(name, ...)                                                 \
  JNIEXPORT jboolean JNICALL Java_io_gangway_compat_onesided_Gaps_##name( \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, ##__VA_ARGS__)

/* In the order of Window.Flavor. */
enum { CREATED, ALLOCATED, SHARED };

/* Whether the library can make a window of a flavour on the world at all. */
NATIVE(canMake, jint flavor) {
  static long cells[8];
  void *base = NULL;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Win win = MPI_WIN_NULL;
  int error = MPI_SUCCESS;
  if (flavor == CREATED) {
    error = MPI_Win_create(cells, sizeof(cells), 1, MPI_INFO_NULL, world, &win);
  } else if (flavor == ALLOCATED) {
    error = MPI_Win_allocate(sizeof(cells), 1, MPI_INFO_NULL, world, &base, &win);
  } else if (flavor == SHARED) {
    error = MPI_Win_allocate_shared(sizeof(cells), 1, MPI_INFO_NULL, world, &base, &win);
  } else {
    error = MPI_Win_create_dynamic(MPI_INFO_NULL, world, &win);
  }
  return error == MPI_SUCCESS && MPI_Win_free(&win) == MPI_SUCCESS;
}

/* Whether an accumulated maximum of unsigned numbers prefers one whose top bit is set. */
NATIVE(comparesUnsigned, jlong handle) {
  MPI_Datatype type = (MPI_Datatype)(intptr_t)handle;
  uint64_t large = UINT64_MAX;
  uint64_t *target = NULL;
  MPI_Win window;
  MPI_Win_allocate(2 * sizeof large, 1, MPI_INFO_NULL, MPI_COMM_SELF, (void *)&target, &window);
  *target = 1;
  MPI_Win_fence(0, window);
  MPI_Accumulate(&large, 1, type, 0, 0, 1, type, MPI_MAX, window);
  MPI_Win_fence(0, window);
  int right = *target != 1;
  MPI_Win_free(&window);
  return right;
}

static int extent_in_file(MPI_Datatype type, MPI_Aint *extent, __attribute__((unused)) void *data) {
  MPI_Aint lower = 0;
  return MPI_Type_get_extent(type, &lower, extent);
}

/* Whether a view can have a registered representation, even one that converts nothing. */
NATIVE(takesOwnRepresentation, jlong handle) {
  return MPI_Register_datarep("own", MPI_CONVERSION_FN_NULL, MPI_CONVERSION_FN_NULL, extent_in_file,
                              NULL) == MPI_SUCCESS &&
         MPI_File_set_view((MPI_File)(intptr_t)handle, 0, MPI_INT, MPI_INT, "own", MPI_INFO_NULL) ==
             MPI_SUCCESS;
}
