/* The space for buffered sends: the process's, or since MPI 4.1 a communicator's or a session's. */
#include "gangway.h"

#define CHAPTER SendBufferCalls

/* In the order of SendBuffer.Level. */
enum { PROCESS, COMMUNICATOR, SESSION };

/* On every ABI, a session's handle is as wide as a communicator's. */
#define SCOPED(name, ...)                                                         \
  (level == COMMUNICATOR ? OPTIONAL(MPI_Comm_##name, COMM(holder), ##__VA_ARGS__) \
                         : OPTIONAL(MPI_Session_##name, COMM(holder), ##__VA_ARGS__))

SHIM(jint, attach, jint level, jlong holder, jlong buffer, jint bytes) {
  return level == PROCESS ? MPI_Buffer_attach(PTR(buffer), bytes)
                          : SCOPED(attach_buffer, PTR(buffer), bytes);
}

SHIM(jint, detach, jint level, jlong holder) {
  void *buffer = NULL;
  int bytes = 0;
  return level == PROCESS ? MPI_Buffer_detach((void *)&buffer, &bytes)
                          : SCOPED(detach_buffer, (void *)&buffer, &bytes);
}

SHIM(jlong, startFlush, jint level, jlong holder) {
  MPI_Request request = MPI_REQUEST_NULL;
  int error =
      level == PROCESS ? OPTIONAL(MPI_Buffer_iflush, &request) : SCOPED(iflush_buffer, &request);
  return gw_started(error, &request);
}
