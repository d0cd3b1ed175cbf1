/* Making, describing and freeing communicators. */
#include "waits.h"

#define CHAPTER CommunicatorCalls

SHIM(jint, rank, jlong comm, jlong rank) { return PMPI_Comm_rank(COMM(comm), PTR(rank)); }

SHIM(jint, size, jlong comm, jlong size) { return PMPI_Comm_size(COMM(comm), PTR(size)); }

SHIM(jint, testInter, jlong comm, jlong flag) {
  return PMPI_Comm_test_inter(COMM(comm), PTR(flag));
}

SHIM(jint, remoteSize, jlong comm, jlong size) {
  return PMPI_Comm_remote_size(COMM(comm), PTR(size));
}

SHIM(jint, returnErrors, jlong comm) {
  return PMPI_Comm_set_errhandler(COMM(comm), MPI_ERRORS_RETURN);
}

SHIM(jint, intAttribute, jlong comm, jint key, jlong value, jlong found) {
  const int *attribute = NULL;
  int *flag = PTR(found);
  int error = PMPI_Comm_get_attr(COMM(comm), key, (void *)&attribute, flag);
  if (error == MPI_SUCCESS && *flag && attribute != NULL) {
    *(int *)PTR(value) = *attribute;
  }
  return error;
}

SHIM(jint, duplicate, jlong comm, jlong result) { return MPI_Comm_dup(COMM(comm), PTR(result)); }

SHIM(jint, duplicatePolled, jlong comm, jlong result) {
  MPI_Request request = MPI_REQUEST_NULL;
  return gw_await(MPI_Comm_idup(COMM(comm), PTR(result), &request), &request);
}

SHIM(jint, meet, jlong comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  return gw_await(MPI_Ibarrier(COMM(comm), &request), &request);
}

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

SHIM(jint, duplicateWithHints, jlong comm, jlong info, jlong result) {
  return MPI_Comm_dup_with_info(COMM(comm), INFO(info), PTR(result));
}

SHIM(jlong, duplicateAsync, jlong comm, jlong info, jlong result) {
  MPI_Request request = MPI_REQUEST_NULL;
  int error = INFO(info) == MPI_INFO_NULL ? MPI_Comm_idup(COMM(comm), PTR(result), &request)
                                          : OPTIONAL(MPI_Comm_idup_with_info, COMM(comm),
                                                     INFO(info), PTR(result), &request);
  return gw_started(error, &request);
}

SHIM(jint, create, jlong comm, jlong group, jlong result) {
  return MPI_Comm_create(COMM(comm), GROUP(group), PTR(result));
}

SHIM(jint, createAmong, jlong comm, jlong group, jint tag, jlong result) {
  return MPI_Comm_create_group(COMM(comm), GROUP(group), tag, PTR(result));
}

SHIM(jint, createInter, jlong comm, jint leader, jlong bridge, jint remoteLeader, jint tag,
     jlong result) {
  return MPI_Intercomm_create(COMM(comm), leader, COMM(bridge), remoteLeader, tag, PTR(result));
}

SHIM(jint, merge, jlong comm, jboolean high, jlong result) {
  return MPI_Intercomm_merge(COMM(comm), high, PTR(result));
}

SHIM(jint, name, jlong comm, jlong name) {
  int length = 0;
  return MPI_Comm_get_name(COMM(comm), PTR(name), &length);
}

SHIM(jint, setName, jlong comm, jlong name) { return MPI_Comm_set_name(COMM(comm), PTR(name)); }

SHIM(jint, hints, jlong comm, jlong result) { return MPI_Comm_get_info(COMM(comm), PTR(result)); }

SHIM(jint, setHints, jlong comm, jlong info) { return MPI_Comm_set_info(COMM(comm), INFO(info)); }
