/* A JNI library that asks the MPI of the process that loads it for the size of the world. */
#include <jni.h>
#include <mpi.h>

JNIEXPORT jint JNICALL Java_io_gangway_compat_support_SupportTest_worldSize(JNIEnv *env,
                                                                            jclass type) {
  (void)env;
  (void)type;
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}
