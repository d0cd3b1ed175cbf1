/* How a datatype that Gangway did not make was made. */
#include "gangway.h"

#define CHAPTER TypeContentsCalls

/* What a query of the envelope leaves for Java. */
enum { INTEGERS, ADDRESSES, LARGE_COUNTS, TYPES, COMBINER };

/* The position in TypeContents.Combiner, or -1. */
static int position_of(int combiner) {
  static const int known[] = {
      MPI_COMBINER_NAMED,    MPI_COMBINER_DUP,           MPI_COMBINER_CONTIGUOUS,
      MPI_COMBINER_VECTOR,   MPI_COMBINER_HVECTOR,       MPI_COMBINER_INDEXED,
      MPI_COMBINER_HINDEXED, MPI_COMBINER_INDEXED_BLOCK, MPI_COMBINER_HINDEXED_BLOCK,
      MPI_COMBINER_STRUCT,   MPI_COMBINER_SUBARRAY,      MPI_COMBINER_DARRAY,
      MPI_COMBINER_RESIZED};
  for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
    if (known[i] == combiner) {
      return (int)i;
    }
  }
  return -1;
}

/* Only the large-count forms describe a type that a large-count constructor made. */
static int has_large_counts(void) { return gw_symbol("MPI_Type_get_envelope_c") != NULL; }

SHIM(jint, envelope, jlong type, jlong out) {
  MPI_Count *counts = PTR(out);
  int combiner = 0;
  /* Java has zeroed the counts, so an int can be written over the start of each. */
  int error =
      has_large_counts()
          ? OPTIONAL(MPI_Type_get_envelope_c, TYPE(type), &counts[INTEGERS], &counts[ADDRESSES],
                     &counts[LARGE_COUNTS], &counts[TYPES], &combiner)
          : MPI_Type_get_envelope(TYPE(type), (void *)&counts[INTEGERS], (void *)&counts[ADDRESSES],
                                  (void *)&counts[TYPES], &combiner);
  counts[COMBINER] = position_of(combiner);
  return error;
}

SHIM(jint, contents, jlong type, jlong envelope, jlong integers, jlong addresses, jlong large,
     jlong types) {
  const MPI_Count *counts = PTR(envelope);
  return has_large_counts()
             ? OPTIONAL(MPI_Type_get_contents_c, TYPE(type), counts[INTEGERS], counts[ADDRESSES],
                        counts[LARGE_COUNTS], counts[TYPES], PTR(integers), PTR(addresses),
                        PTR(large), PTR(types))
             : MPI_Type_get_contents(TYPE(type), (int)counts[INTEGERS], (int)counts[ADDRESSES],
                                     (int)counts[TYPES], PTR(integers), PTR(addresses), PTR(types));
}

SHIM(jint, describe, jlong type, jlong name, jlong size) {
  int length = 0;
  int error = MPI_Type_get_name(TYPE(type), PTR(name), &length);
  return error == MPI_SUCCESS ? MPI_Type_size(TYPE(type), PTR(size)) : error;
}
