/* Starting and ending MPI, and what the library says about itself. */
#include "gangway.h"

#define CHAPTER JobCalls

SHIM(jint, initThread, jint required, jlong provided) {
  return MPI_Init_thread(NULL, NULL, required, PTR(provided));
}

SHIM(jint, initialized, jlong flag) { return PMPI_Initialized(PTR(flag)); }

SHIM(jint, finalized, jlong flag) { return PMPI_Finalized(PTR(flag)); }

SHIM(jint, queryThread, jlong provided) { return PMPI_Query_thread(PTR(provided)); }

SHIM(jint, finish) { return MPI_Finalize(); }

SHIM(jint, abort, jlong comm, jint status) { return MPI_Abort(COMM(comm), status); }

SHIM(jint, version, jlong major, jlong minor) { return PMPI_Get_version(PTR(major), PTR(minor)); }

SHIM(jint, libraryVersion, jlong text) {
  int length = 0;
  return MPI_Get_library_version(PTR(text), &length);
}

SHIM(jint, processorName, jlong text) {
  int length = 0;
  return MPI_Get_processor_name(PTR(text), &length);
}

SHIM(jdouble, time) { return MPI_Wtime(); }

SHIM(jdouble, tick) { return MPI_Wtick(); }

SHIM(jint, errorClass, jint code, jlong errorClass) {
  return PMPI_Error_class(code, PTR(errorClass));
}

SHIM(jint, errorString, jint code, jlong text) {
  int length = 0;
  return PMPI_Error_string(code, PTR(text), &length);
}
