/* Partitioned communication, which MPI 4.0 added. */
#include "gangway.h"

#define CHAPTER PartitionCalls

SHIM(jlong, init, jboolean sends, jlong data, jint partitions, jlong count, jlong type, jint peer,
     jint tag, jlong comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  int error = sends ? OPTIONAL(MPI_Psend_init, PTR(data), partitions, (MPI_Count)count, TYPE(type),
                               peer, tag, COMM(comm), MPI_INFO_NULL, &request)
                    : OPTIONAL(MPI_Precv_init, PTR(data), partitions, (MPI_Count)count, TYPE(type),
                               peer, tag, COMM(comm), MPI_INFO_NULL, &request);
  return gw_started(error, &request);
}

SHIM(jint, ready, jint partition, jlong request) {
  return OPTIONAL(MPI_Pready, partition, REQUEST(request));
}

SHIM(jint, arrived, jlong request, jint partition, jlong flag) {
  return OPTIONAL(MPI_Parrived, REQUEST(request), partition, PTR(flag));
}
