/* Whether the library can make a window of a flavour on the world at all, without Gangway. */
#include <jni.h>
#include <mpi.h>

/* In the order of Window.Flavor. */
enum { CREATED, ALLOCATED, SHARED };

JNIEXPORT jboolean JNICALL Java_io_gangway_compat_onesided_Gaps_canMake(JNIEnv *env, jclass owner,
                                                                        jint flavor) {
  (void)env;
  (void)owner;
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
