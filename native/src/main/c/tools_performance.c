/* MPI_T: performance variables and their sessions. */
#include "tools.h"

#define CHAPTER PerformanceCalls
#define SESSION(h) ((MPI_T_pvar_session)PTR(h))
#define VARIABLE(h) ((MPI_T_pvar_handle)PTR(h))

SHIM(jint, count, jlong count) { return MPI_T_pvar_get_num(PTR(count)); }

SHIM(jint, info, jint index, jlong out) {
  static const int classes[] = {
      MPI_T_PVAR_CLASS_STATE,      MPI_T_PVAR_CLASS_LEVEL,         MPI_T_PVAR_CLASS_SIZE,
      MPI_T_PVAR_CLASS_PERCENTAGE, MPI_T_PVAR_CLASS_HIGHWATERMARK, MPI_T_PVAR_CLASS_LOWWATERMARK,
      MPI_T_PVAR_CLASS_COUNTER,    MPI_T_PVAR_CLASS_AGGREGATE,     MPI_T_PVAR_CLASS_TIMER};
  gw_reply *reply = PTR(out);
  int name_bytes = GW_NAME_BYTES - 1;
  int description_bytes = GW_DESCRIPTION_BYTES - 1;
  int verbosity = 0;
  int binding = 0;
  int kind = 0;
  int read_only = 0;
  int continuous = 0;
  int atomic = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_T_enum enumeration = MPI_T_ENUM_NULL;
  int error = MPI_T_pvar_get_info(index, reply->name, &name_bytes, &verbosity, &kind, &type,
                                  &enumeration, reply->description, &description_bytes, &binding,
                                  &read_only, &continuous, &atomic);
  gw_describe(reply, verbosity, binding, enumeration);
  reply->numbers[3] = gw_value_type(type);
  reply->numbers[4] = POSITION(kind, classes);
  reply->numbers[5] = read_only;
  reply->numbers[6] = continuous;
  reply->numbers[7] = atomic;
  return error;
}

SHIM(jint, createSession, jlong session) { return MPI_T_pvar_session_create(PTR(session)); }

SHIM(jint, freeSession, jlong handle) {
  MPI_T_pvar_session session = SESSION(handle);
  return MPI_T_pvar_session_free(&session);
}

SHIM(jint, open, jlong session, jint index, jlong object, jlong handle, jlong count) {
  return MPI_T_pvar_handle_alloc(SESSION(session), index, PTR(object), PTR(handle), PTR(count));
}

SHIM(jint, close, jlong session, jlong handle) {
  MPI_T_pvar_handle variable = VARIABLE(handle);
  return MPI_T_pvar_handle_free(SESSION(session), &variable);
}

SHIM(jint, start, jlong session, jlong handle) {
  return MPI_T_pvar_start(SESSION(session), VARIABLE(handle));
}

SHIM(jint, stop, jlong session, jlong handle) {
  return MPI_T_pvar_stop(SESSION(session), VARIABLE(handle));
}

SHIM(jint, reset, jlong session, jlong handle) {
  return MPI_T_pvar_reset(SESSION(session), VARIABLE(handle));
}

SHIM(jint, read, jlong session, jlong handle, jlong value) {
  return MPI_T_pvar_read(SESSION(session), VARIABLE(handle), PTR(value));
}

SHIM(jint, readAndReset, jlong session, jlong handle, jlong value) {
  return MPI_T_pvar_readreset(SESSION(session), VARIABLE(handle), PTR(value));
}

SHIM(jint, write, jlong session, jlong handle, jlong value) {
  return MPI_T_pvar_write(SESSION(session), VARIABLE(handle), PTR(value));
}
