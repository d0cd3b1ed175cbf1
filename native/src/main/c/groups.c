/* Groups of processes. */
#include "gangway.h"

#define CHAPTER GroupCalls

SHIM(jint, size, jlong group, jlong size) { return PMPI_Group_size(GROUP(group), PTR(size)); }

SHIM(jint, rank, jlong group, jlong rank) { return PMPI_Group_rank(GROUP(group), PTR(rank)); }

SHIM(jint, translate, jlong from, jint count, jlong ranks, jlong to, jlong result) {
  return MPI_Group_translate_ranks(GROUP(from), count, PTR(ranks), GROUP(to), PTR(result));
}

SHIM(jint, compare, jlong first, jlong second, jlong result) {
  return MPI_Group_compare(GROUP(first), GROUP(second), PTR(result));
}

SHIM(jint, union, jlong first, jlong second, jlong result) {
  return MPI_Group_union(GROUP(first), GROUP(second), PTR(result));
}

SHIM(jint, intersection, jlong first, jlong second, jlong result) {
  return MPI_Group_intersection(GROUP(first), GROUP(second), PTR(result));
}

SHIM(jint, difference, jlong first, jlong second, jlong result) {
  return MPI_Group_difference(GROUP(first), GROUP(second), PTR(result));
}

SHIM(jint, include, jlong group, jint count, jlong ranks, jlong result) {
  return MPI_Group_incl(GROUP(group), count, PTR(ranks), PTR(result));
}

SHIM(jint, exclude, jlong group, jint count, jlong ranks, jlong result) {
  return MPI_Group_excl(GROUP(group), count, PTR(ranks), PTR(result));
}

SHIM(jint, ofCommunicator, jlong comm, jboolean remote, jlong result) {
  return remote ? MPI_Comm_remote_group(COMM(comm), PTR(result))
                : MPI_Comm_group(COMM(comm), PTR(result));
}

SHIM(jint, free, jlong handle) {
  MPI_Group group = GROUP(handle);
  return MPI_Group_free(&group);
}
