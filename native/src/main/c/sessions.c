/* Sessions and their process sets. */
#include "gangway.h"

#define CHAPTER SessionCalls

/* The header may be older than sessions. On every ABI their handles are as wide as MPI_Comm. */
#define SESSION(h) COMM(h)

SHIM(jint, open, jlong info, jlong result) {
  return OPTIONAL(MPI_Session_init, INFO(info), MPI_ERRORS_RETURN, PTR(result));
}

SHIM(jint, returnErrors, jlong session) {
  return OPTIONAL(MPI_Session_set_errhandler, SESSION(session), MPI_ERRORS_RETURN);
}

SHIM(jint, finish, jlong handle) {
  MPI_Comm session = SESSION(handle);
  return OPTIONAL(MPI_Session_finalize, &session);
}

SHIM(jint, hints, jlong session, jlong result) {
  return OPTIONAL(MPI_Session_get_info, SESSION(session), PTR(result));
}

SHIM(jint, setCount, jlong session, jlong count) {
  return OPTIONAL(MPI_Session_get_num_psets, SESSION(session), MPI_INFO_NULL, PTR(count));
}

SHIM(jint, setName, jlong session, jint index, jlong length, jlong name) {
  return OPTIONAL(MPI_Session_get_nth_pset, SESSION(session), MPI_INFO_NULL, index, PTR(length),
                  PTR(name));
}

SHIM(jint, setHints, jlong session, jlong name, jlong result) {
  return OPTIONAL(MPI_Session_get_pset_info, SESSION(session), PTR(name), PTR(result));
}

SHIM(jint, group, jlong session, jlong name, jlong result) {
  return OPTIONAL(MPI_Group_from_session_pset, SESSION(session), PTR(name), PTR(result));
}

SHIM(jint, communicator, jlong group, jlong tag, jlong info, jlong result) {
  return OPTIONAL(MPI_Comm_create_from_group, GROUP(group), PTR(tag), INFO(info), MPI_ERRORS_RETURN,
                  PTR(result));
}

SHIM(jint, interCommunicator, jlong local, jint localLeader, jlong remote, jint remoteLeader,
     jlong tag, jlong info, jlong result) {
  return OPTIONAL(MPI_Intercomm_create_from_groups, GROUP(local), localLeader, GROUP(remote),
                  remoteLeader, PTR(tag), INFO(info), MPI_ERRORS_RETURN, PTR(result));
}
