/* Starting processes, and connecting to other jobs. */
#include "gangway.h"

#include <string.h>

#define CHAPTER ProcessCalls

SHIM(jint, spawn, jlong command, jlong arguments, jint ranks, jlong info, jint root, jlong comm,
     jlong result) {
  return MPI_Comm_spawn(PTR(command), PTR(arguments), ranks, INFO(info), root, COMM(comm),
                        PTR(result), MPI_ERRCODES_IGNORE);
}

SHIM(jint, spawnMultiple, jint count, jlong commands, jlong arguments, jlong ranks, jlong infos,
     jint root, jlong comm, jlong result) {
  return MPI_Comm_spawn_multiple(count, PTR(commands), PTR(arguments), PTR(ranks), PTR(infos), root,
                                 COMM(comm), PTR(result), MPI_ERRCODES_IGNORE);
}

SHIM(jint, parent, jlong result) { return MPI_Comm_get_parent(PTR(result)); }

SHIM(jint, openPort, jlong info, jlong name) { return MPI_Open_port(INFO(info), PTR(name)); }

SHIM(jint, closePort, jlong name) { return MPI_Close_port(PTR(name)); }

SHIM(jint, accept, jlong port, jlong info, jint root, jlong comm, jlong result) {
  return MPI_Comm_accept(PTR(port), INFO(info), root, COMM(comm), PTR(result));
}

SHIM(jint, connect, jlong port, jlong info, jint root, jlong comm, jlong result) {
  return MPI_Comm_connect(PTR(port), INFO(info), root, COMM(comm), PTR(result));
}

/* The function for a service's name, which may be one that Gangway itself publishes. */
#define FOR_SERVICE(function) \
  (strncmp(PTR(service), "gangway-", strlen("gangway-")) == 0 ? P##function : (function))

SHIM(jint, publish, jlong service, jlong info, jlong port) {
  return FOR_SERVICE(MPI_Publish_name)(PTR(service), INFO(info), PTR(port));
}

SHIM(jint, unpublish, jlong service, jlong info, jlong port) {
  return FOR_SERVICE(MPI_Unpublish_name)(PTR(service), INFO(info), PTR(port));
}

SHIM(jint, lookUp, jlong service, jlong info, jlong port) {
  return FOR_SERVICE(MPI_Lookup_name)(PTR(service), INFO(info), PTR(port));
}

SHIM(jint, descriptor, jobject channel) {
  jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, channel), "fdVal", "I");
  if (field == NULL) {
    (*env)->ExceptionClear(env);
    return -1;
  }
  return (*env)->GetIntField(env, channel, field);
}

SHIM(jint, join, jint descriptor, jlong result) { return MPI_Comm_join(descriptor, PTR(result)); }

SHIM(jint, disconnect, jlong handle) {
  MPI_Comm comm = COMM(handle);
  return MPI_Comm_disconnect(&comm);
}
