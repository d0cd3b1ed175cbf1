/* A profiler to preload, which reports what it is told, and lists hardware as no library does. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

int MPI_Pcontrol(int level, ...) {
  printf("profiling at level %d\n", level);
  return fflush(stdout);
}

/* Looking the functions up keeps the library out of the processes that load this first. */
#define LATE(function) ((__typeof__(function) *)dlsym(RTLD_DEFAULT, #function))

int MPI_Get_hw_resource_info(MPI_Info *info) {
  LATE(MPI_Info_create)(info);
  LATE(MPI_Info_set)(*info, "hwloc://Core", "true");
  return LATE(MPI_Info_set)(*info, "hwloc://Package", "false");
}
