/* Derived datatypes, packing, and the library's memory. */
#include "gangway.h"

#include <string.h>

#define CHAPTER DatatypeCalls

SHIM(jint, contiguous, jint count, jlong item, jlong result) {
  return MPI_Type_contiguous(count, TYPE(item), PTR(result));
}

SHIM(jint, vector, jint blocks, jint length, jlong stride, jboolean inBytes, jlong item,
     jlong result) {
  return inBytes ? MPI_Type_create_hvector(blocks, length, stride, TYPE(item), PTR(result))
                 : MPI_Type_vector(blocks, length, (int)stride, TYPE(item), PTR(result));
}

SHIM(jint, indexed, jint blocks, jlong lengths, jboolean oneLength, jlong places, jboolean inBytes,
     jlong item, jlong result) {
  const int *length = PTR(lengths);
  if (oneLength) {
    return inBytes ? MPI_Type_create_hindexed_block(blocks, *length, PTR(places), TYPE(item),
                                                    PTR(result))
                   : MPI_Type_create_indexed_block(blocks, *length, PTR(places), TYPE(item),
                                                   PTR(result));
  }
  return inBytes ? MPI_Type_create_hindexed(blocks, length, PTR(places), TYPE(item), PTR(result))
                 : MPI_Type_indexed(blocks, length, PTR(places), TYPE(item), PTR(result));
}

SHIM(jint, struct, jint blocks, jlong lengths, jlong places, jlong types, jlong result) {
  return MPI_Type_create_struct(blocks, PTR(lengths), PTR(places), PTR(types), PTR(result));
}

SHIM(jint, subarray, jint dimensions, jlong sizes, jlong subsizes, jlong starts, jint order,
     jlong item, jlong result) {
  return MPI_Type_create_subarray(dimensions, PTR(sizes), PTR(subsizes), PTR(starts), order,
                                  TYPE(item), PTR(result));
}

SHIM(jint, darray, jint ranks, jint rank, jint dimensions, jlong sizes, jlong kinds, jlong lengths,
     jlong grid, jint order, jlong item, jlong result) {
  return MPI_Type_create_darray(ranks, rank, dimensions, PTR(sizes), PTR(kinds), PTR(lengths),
                                PTR(grid), order, TYPE(item), PTR(result));
}

SHIM(jint, empty, jlong item, jlong extent, jlong result) {
  MPI_Datatype nothing;
  int error = MPI_Type_contiguous(0, TYPE(item), &nothing);
  if (error == MPI_SUCCESS) {
    error = MPI_Type_create_resized(nothing, 0, extent, PTR(result));
    MPI_Type_free(&nothing);
  }
  return error;
}

SHIM(jint, resized, jlong item, jlong lowerBound, jlong extent, jlong result) {
  return MPI_Type_create_resized(TYPE(item), lowerBound, extent, PTR(result));
}

SHIM(jint, duplicate, jlong item, jlong result) { return MPI_Type_dup(TYPE(item), PTR(result)); }

SHIM(jint, commit, jlong handle, jlong bounds) {
  MPI_Datatype type = TYPE(handle);
  MPI_Aint *found = PTR(bounds);
  int error = MPI_Type_commit(&type);
  return error == MPI_SUCCESS ? PMPI_Type_get_extent(type, &found[0], &found[1]) : error;
}

SHIM(jint, free, jlong handle) {
  MPI_Datatype type = TYPE(handle);
  return MPI_Type_free(&type);
}

SHIM(jint, setName, jlong type, jlong name) { return MPI_Type_set_name(TYPE(type), PTR(name)); }

SHIM(jint, packSize, jint count, jlong type, jlong comm, jlong size) {
  return MPI_Pack_size(count, TYPE(type), COMM(comm), PTR(size));
}

SHIM(jint, pack, jboolean packs, jlong items, jint count, jlong type, jlong packed, jint bytes,
     jlong position, jlong comm) {
  return packs ? MPI_Pack(PTR(items), count, TYPE(type), PTR(packed), bytes, PTR(position),
                          COMM(comm))
               : MPI_Unpack(PTR(packed), bytes, PTR(position), PTR(items), count, TYPE(type),
                            COMM(comm));
}

SHIM(void, swap, jlong address, jlong bytes, jint width) {
  unsigned char *end = PTR(address + bytes);
  for (unsigned char *number = PTR(address); number < end; number += width) {
    for (int low = 0, high = width - 1; low < high; low++, high--) {
      unsigned char kept = number[low];
      number[low] = number[high];
      number[high] = kept;
    }
  }
}

SHIM(jint, allocate, jlong bytes, jlong info, jlong result) {
  void **memory = PTR(result);
  int error = MPI_Alloc_mem(bytes, INFO(info), (void *)memory);
  if (error == MPI_SUCCESS) {
    memset(*memory, 0, (size_t)bytes);
  }
  return error;
}

SHIM(jint, deallocate, jlong address) { return MPI_Free_mem(PTR(address)); }
