/* The datatypes that Gangway makes for itself, to describe strided and very long messages. */
#include "gangway.h"

#define CHAPTER WireTypeCalls

enum { CHUNK = 1 << 30 };

static int commit(int error, MPI_Datatype *type) {
  return error == MPI_SUCCESS ? PMPI_Type_commit(type) : error;
}

SHIM(jint, strided, jint blocks, jint blockLength, jlong strideBytes, jlong item, jlong result) {
  return commit(PMPI_Type_create_hvector(blocks, blockLength, strideBytes, TYPE(item), PTR(result)),
                PTR(result));
}

SHIM(jint, repeated, jlong count, jlong item, jlong lowerBound, jlong extent, jlong result) {
  MPI_Datatype chunk;
  MPI_Datatype joined;
  int error = PMPI_Type_contiguous(CHUNK, TYPE(item), &chunk);
  if (error != MPI_SUCCESS) {
    return error;
  }
  int lengths[] = {(int)(count / CHUNK), (int)(count % CHUNK)};
  MPI_Aint offsets[] = {0, count / CHUNK * CHUNK * extent};
  MPI_Datatype types[] = {chunk, TYPE(item)};
  error = PMPI_Type_create_struct(2, lengths, offsets, types, &joined);
  if (error == MPI_SUCCESS) {
    error = PMPI_Type_create_resized(joined, lowerBound, count * extent, PTR(result));
    PMPI_Type_free(&joined);
  }
  PMPI_Type_free(&chunk);
  return commit(error, PTR(result));
}

SHIM(jint, duplicate, jlong item, jlong result) { return PMPI_Type_dup(TYPE(item), PTR(result)); }

SHIM(jint, free, jlong handle) {
  MPI_Datatype type = TYPE(handle);
  return PMPI_Type_free(&type);
}
