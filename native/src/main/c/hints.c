/* MPI_Info objects. */
#include "gangway.h"

#define CHAPTER HintCalls

SHIM(jint, create, jlong result) { return MPI_Info_create(PTR(result)); }

SHIM(jint, set, jlong info, jlong key, jlong value) {
  return MPI_Info_set(INFO(info), PTR(key), PTR(value));
}

SHIM(jint, count, jlong info, jlong count) { return MPI_Info_get_nkeys(INFO(info), PTR(count)); }

SHIM(jint, key, jlong info, jint index, jlong key) {
  return MPI_Info_get_nthkey(INFO(info), index, PTR(key));
}

SHIM(jint, value, jlong info, jlong key, jint most, jlong value) {
  int found = 0;
  return MPI_Info_get(INFO(info), PTR(key), most, PTR(value), &found);
}

SHIM(jint, free, jlong handle) {
  MPI_Info info = INFO(handle);
  return MPI_Info_free(&info);
}

SHIM(jint, hardware, jlong result) { return OPTIONAL(MPI_Get_hw_resource_info, PTR(result)); }
