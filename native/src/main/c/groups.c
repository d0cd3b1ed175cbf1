/* Groups of processes. */
#include "gangway.h"

#define CHAPTER GroupCalls

SHIM(jint, size, jlong group, jlong size) { return PMPI_Group_size(GROUP(group), PTR(size)); }

SHIM(jint, rank, jlong group, jlong rank) { return PMPI_Group_rank(GROUP(group), PTR(rank)); }

SHIM(jint, translate, jlong from, jint count, jlong ranks, jlong to, jlong result) {
  return MPI_Group_translate_ranks(GROUP(from), count, PTR(ranks), GROUP(to), PTR(result));
}

#ifdef GW_ABI_OPENMPI
/* How a group and a process begin in Open MPI 4 and 5, unless they were built for debugging. */
typedef struct {
  const void *kind;
  int64_t references;
  int size;
  int own_rank;
  int fortran_handle;
  const uintptr_t *members;
  uint32_t flags;
} open_mpi_group;

typedef struct {
  char list_item[40];
  uint32_t job;
  int32_t rank;
} open_mpi_process;

enum { LISTS_MEMBERS = 4, IS_A_NAME = 1, NAME_RANK_SHIFT = 32 };

/* The record is followed only if all of it that MPI can confirm is as expected. */
SHIM(jint, guessWorldRank, jlong handle, jint member) {
  const open_mpi_group *group = PTR(handle);
  int size = 0;
  int rank = 0;
  PMPI_Group_size(GROUP(handle), &size);
  PMPI_Group_rank(GROUP(handle), &rank);
  if (group->size != size || group->own_rank != rank ||
      group->fortran_handle != PMPI_Group_c2f(GROUP(handle)) || !(group->flags & LISTS_MEMBERS)) {
    return -1;
  }
  /* A process that has not been spoken to has no record yet, and its name stands in its place. */
  uintptr_t entry = group->members[member];
  return entry & IS_A_NAME ? (jint)(entry >> NAME_RANK_SHIFT)
                           : ((const open_mpi_process *)PTR(entry))->rank;
}
#else
SHIM(jint, guessWorldRank, jlong handle, jint member) {
  (void)handle;
  (void)member;
  return -1;
}
#endif

/* The program did not ask for these calls, so they go by their profiling names. */
SHIM(jint, findInWorld, jlong group, jint member, jint only, jlong result) {
  MPI_Group world;
  int error = PMPI_Comm_group(MPI_COMM_WORLD, &world);
  if (error != MPI_SUCCESS) {
    return error;
  }
  MPI_Group among = world;
  error = only >= 0 ? PMPI_Group_incl(world, 1, &only, &among) : MPI_SUCCESS;
  if (error == MPI_SUCCESS) {
    error = PMPI_Group_translate_ranks(GROUP(group), 1, &member, among, PTR(result));
    if (only >= 0) {
      PMPI_Group_free(&among);
    }
  }
  PMPI_Group_free(&world);
  return error;
}

SHIM(jint, union, jlong first, jlong second, jlong result) {
  return MPI_Group_union(GROUP(first), GROUP(second), PTR(result));
}

SHIM(jint, include, jlong group, jint count, jlong ranks, jlong result) {
  return MPI_Group_incl(GROUP(group), count, PTR(ranks), PTR(result));
}

SHIM(jint, ofCommunicator, jlong comm, jboolean remote, jlong result) {
  return remote ? MPI_Comm_remote_group(COMM(comm), PTR(result))
                : MPI_Comm_group(COMM(comm), PTR(result));
}

SHIM(jint, free, jlong handle) {
  MPI_Group group = GROUP(handle);
  return MPI_Group_free(&group);
}
