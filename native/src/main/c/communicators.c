/* Making, describing and freeing communicators. */
#include "gangway.h"

#define CHAPTER CommunicatorCalls

SHIM(jint, rank, jlong comm, jlong rank) { return MPI_Comm_rank(COMM(comm), PTR(rank)); }

SHIM(jint, size, jlong comm, jlong size) { return MPI_Comm_size(COMM(comm), PTR(size)); }

SHIM(jint, testInter, jlong comm, jlong flag) { return MPI_Comm_test_inter(COMM(comm), PTR(flag)); }

SHIM(jint, remoteSize, jlong comm, jlong size) {
  return MPI_Comm_remote_size(COMM(comm), PTR(size));
}

SHIM(jint, returnErrors, jlong comm) {
  return MPI_Comm_set_errhandler(COMM(comm), MPI_ERRORS_RETURN);
}

SHIM(jint, intAttribute, jlong comm, jint key, jlong value, jlong found) {
  const int *attribute = NULL;
  int *flag = PTR(found);
  int error = MPI_Comm_get_attr(COMM(comm), key, (void *)&attribute, flag);
  if (error == MPI_SUCCESS && *flag && attribute != NULL) {
    *(int *)PTR(value) = *attribute;
  }
  return error;
}

SHIM(jint, worldRanks, jlong comm, jboolean remote, jint count, jlong ranks, jlong translated) {
  MPI_Group members;
  MPI_Group world;
  int error =
      remote ? MPI_Comm_remote_group(COMM(comm), &members) : MPI_Comm_group(COMM(comm), &members);
  if (error != MPI_SUCCESS) {
    return error;
  }
  error = MPI_Comm_group(MPI_COMM_WORLD, &world);
  if (error == MPI_SUCCESS) {
    error = MPI_Group_translate_ranks(members, count, PTR(ranks), world, PTR(translated));
    MPI_Group_free(&world);
  }
  MPI_Group_free(&members);
  return error;
}

SHIM(jint, duplicate, jlong comm, jlong result) { return MPI_Comm_dup(COMM(comm), PTR(result)); }

SHIM(jint, split, jlong comm, jint color, jint key, jlong result) {
  return MPI_Comm_split(COMM(comm), color, key, PTR(result));
}

SHIM(jint, splitType, jlong comm, jint type, jint key, jlong info, jlong result) {
  return MPI_Comm_split_type(COMM(comm), type, key, INFO(info), PTR(result));
}

SHIM(jint, free, jlong handle) {
  MPI_Comm comm = COMM(handle);
  return MPI_Comm_free(&comm);
}
