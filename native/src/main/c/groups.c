/* Groups of processes. */
#include "gangway.h"

#include <stdlib.h>

#define CHAPTER GroupCalls

SHIM(jint, size, jlong group, jlong size) { return PMPI_Group_size(GROUP(group), PTR(size)); }

SHIM(jint, rank, jlong group, jlong rank) { return PMPI_Group_rank(GROUP(group), PTR(rank)); }

SHIM(jint, translate, jlong from, jint count, jlong ranks, jlong to, jlong result) {
  return MPI_Group_translate_ranks(GROUP(from), count, PTR(ranks), GROUP(to), PTR(result));
}

/* Open MPI's function for ranges would first fill a table as large as the whole group. */
static int take_stretch(MPI_Group whole, int first, int count, MPI_Group *stretch) {
  int *ranks = malloc((size_t)count * sizeof *ranks);
  if (ranks == NULL) {
    return MPI_ERR_NO_MEM;
  }
  for (int i = 0; i < count; i++) {
    ranks[i] = first + i;
  }
  int error = PMPI_Group_incl(whole, count, ranks, stretch);
  free(ranks);
  return error;
}

/* The program did not ask for these calls, so they go by their profiling names. */
SHIM(jint, findInWorld, jlong group, jint member, jint first, jint count, jlong result) {
  MPI_Group world;
  int error = PMPI_Comm_group(MPI_COMM_WORLD, &world);
  if (error != MPI_SUCCESS) {
    return error;
  }
  int size = 0;
  PMPI_Group_size(world, &size);
  MPI_Group among = world;
  error = count < size ? take_stretch(world, first, count, &among) : MPI_SUCCESS;
  if (error == MPI_SUCCESS) {
    error = PMPI_Group_translate_ranks(GROUP(group), 1, &member, among, PTR(result));
    if (count < size) {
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
