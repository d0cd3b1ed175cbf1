/* Every collective operation, in its blocking, non-blocking and persistent form. */
#include "waits.h"

#define CHAPTER CollectiveCalls

/* In the order of Form.java. */
enum { BLOCKING, ASYNC, PERSISTENT };

/* Added to a form: for the functions with large counts, and to wait for a non-blocking one. */
enum { WIDE = 4, AWAITED = 8 };

/* In the order of CollectiveKind.java. */
enum {
  BARRIER,
  BCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  ALLTOALLW,
  REDUCE,
  ALLREDUCE,
  REDUCE_SCATTER_BLOCK,
  REDUCE_SCATTER,
  SCAN,
  EXSCAN,
  NEIGHBOR_ALLGATHER,
  NEIGHBOR_ALLGATHERV,
  NEIGHBOR_ALLTOALL,
  NEIGHBOR_ALLTOALLV,
  NEIGHBOR_ALLTOALLW,
};

/* One side of an operation. The v forms use counts and displacements, and the others count. */
typedef struct {
  void *data;
  int count;
  MPI_Datatype type;
  const int *counts;
  const int *displacements;
} side;

typedef struct {
  void *data;
  MPI_Count count;
  MPI_Datatype type;
  const MPI_Count *counts;
  const MPI_Aint *displacements;
} wide_side;

#define WHOLE(s) (s).data, (s).count, (s).type
#define BLOCKS(s) (s).data, (s).counts, (s).displacements, (s).type

#define IN_FORM(blocking, async, ...)             \
  (form == BLOCKING ? blocking(__VA_ARGS__)       \
   : form == ASYNC  ? async(__VA_ARGS__, request) \
                    : OPTIONAL(blocking##_init, __VA_ARGS__, MPI_INFO_NULL, request))

#define IN_WIDE_FORM(blocking, async, ...)                      \
  (form == BLOCKING ? OPTIONAL(blocking##_c, __VA_ARGS__)       \
   : form == ASYNC  ? OPTIONAL(async##_c, __VA_ARGS__, request) \
                    : OPTIONAL(blocking##_init_c, __VA_ARGS__, MPI_INFO_NULL, request))

/* The operations that have counts. A broadcast or reduction takes only one count and type. */
#define CASES(CALL)                                                                               \
  case BCAST:                                                                                     \
    return CALL(MPI_Bcast, MPI_Ibcast, WHOLE(only), root, comm);                                  \
  case GATHER:                                                                                    \
    return CALL(MPI_Gather, MPI_Igather, WHOLE(out), WHOLE(in), root, comm);                      \
  case GATHERV:                                                                                   \
    return CALL(MPI_Gatherv, MPI_Igatherv, WHOLE(out), BLOCKS(in), root, comm);                   \
  case SCATTER:                                                                                   \
    return CALL(MPI_Scatter, MPI_Iscatter, WHOLE(out), WHOLE(in), root, comm);                    \
  case SCATTERV:                                                                                  \
    return CALL(MPI_Scatterv, MPI_Iscatterv, BLOCKS(out), WHOLE(in), root, comm);                 \
  case ALLGATHER:                                                                                 \
    return CALL(MPI_Allgather, MPI_Iallgather, WHOLE(out), WHOLE(in), comm);                      \
  case ALLGATHERV:                                                                                \
    return CALL(MPI_Allgatherv, MPI_Iallgatherv, WHOLE(out), BLOCKS(in), comm);                   \
  case ALLTOALL:                                                                                  \
    return CALL(MPI_Alltoall, MPI_Ialltoall, WHOLE(out), WHOLE(in), comm);                        \
  case ALLTOALLV:                                                                                 \
    return CALL(MPI_Alltoallv, MPI_Ialltoallv, BLOCKS(out), BLOCKS(in), comm);                    \
  case REDUCE:                                                                                    \
    return CALL(MPI_Reduce, MPI_Ireduce, out.data, in.data, only.count, only.type, op, root,      \
                comm);                                                                            \
  case ALLREDUCE:                                                                                 \
    return CALL(MPI_Allreduce, MPI_Iallreduce, out.data, WHOLE(in), op, comm);                    \
  case REDUCE_SCATTER_BLOCK:                                                                      \
    return CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out.data, WHOLE(in), op,     \
                comm);                                                                            \
  case REDUCE_SCATTER:                                                                            \
    return CALL(MPI_Reduce_scatter, MPI_Ireduce_scatter, out.data, in.data, out.counts, in.type,  \
                op, comm);                                                                        \
  case SCAN:                                                                                      \
    return CALL(MPI_Scan, MPI_Iscan, out.data, WHOLE(in), op, comm);                              \
  case EXSCAN:                                                                                    \
    return CALL(MPI_Exscan, MPI_Iexscan, out.data, WHOLE(in), op, comm);                          \
  case NEIGHBOR_ALLGATHER:                                                                        \
    return CALL(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, WHOLE(out), WHOLE(in), comm);    \
  case NEIGHBOR_ALLGATHERV:                                                                       \
    return CALL(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, WHOLE(out), BLOCKS(in), comm); \
  case NEIGHBOR_ALLTOALL:                                                                         \
    return CALL(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, WHOLE(out), WHOLE(in), comm);      \
  case NEIGHBOR_ALLTOALLV:                                                                        \
    return CALL(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, BLOCKS(out), BLOCKS(in), comm)

__attribute__((always_inline)) static inline int dispatch(int kind, int form, side out, side in,
                                                          MPI_Op op, int root, MPI_Comm comm,
                                                          MPI_Request *request) {
  side only = in.data != NULL ? in : out;
  if (kind == REDUCE && out.data == NULL) {
    /* MPICH 4.0 wants an input from an inter-communicator's root, although it never reads it. */
    out.data = request;
  }
  switch (kind) {
    case BARRIER:
      return IN_FORM(MPI_Barrier, MPI_Ibarrier, comm);
      CASES(IN_FORM);
    default:
      return MPI_ERR_ARG;
  }
}

static int dispatch_wide(int kind, int form, wide_side out, wide_side in, MPI_Op op, int root,
                         MPI_Comm comm, MPI_Request *request) {
  wide_side only = in.data != NULL ? in : out;
  switch (kind) {
    CASES(IN_WIDE_FORM);
    default:
      return MPI_ERR_ARG;
  }
}

/* Java lays out blocks as their number, then the counts, then the displacements. */
static inline side side_of(void *data, jlong count, jlong type, jlong blocks) {
  const int *table = PTR(blocks);
  return (side){data, (int)count, TYPE(type), table ? table + 1 : NULL,
                table ? table + 1 + table[0] : NULL};
}

static wide_side wide_side_of(void *data, jlong count, jlong type, jlong blocks) {
  const jlong *table = PTR(blocks);
  return (wide_side){data, count, TYPE(type), table ? (const void *)(table + 1) : NULL,
                     table ? (const void *)(table + 1 + table[0]) : NULL};
}

SHIM(jlong, call, jint kind, jint form, jobject sendArray, jlong send, jlong sendCount,
     jlong sendType, jlong sendBlocks, jobject receiveArray, jlong receive, jlong receiveCount,
     jlong receiveType, jlong receiveBlocks, jlong op, jint root, jlong comm) {
  void *sendBase = sendArray ? (*env)->GetPrimitiveArrayCritical(env, sendArray, NULL) : NULL;
  void *receiveBase =
      receiveArray ? (*env)->GetPrimitiveArrayCritical(env, receiveArray, NULL) : NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  int error = MPI_ERR_NO_MEM;
  int awaited = form & AWAITED;
  form -= awaited;
  if ((sendBase || !sendArray) && (receiveBase || !receiveArray)) {
    void *out = PTR((intptr_t)sendBase + send);
    void *in = PTR((intptr_t)receiveBase + receive);
    error = form < WIDE ? dispatch(kind, form, side_of(out, sendCount, sendType, sendBlocks),
                                   side_of(in, receiveCount, receiveType, receiveBlocks), OP(op),
                                   root, COMM(comm), &request)
                        : dispatch_wide(kind, form - WIDE,
                                        wide_side_of(out, sendCount, sendType, sendBlocks),
                                        wide_side_of(in, receiveCount, receiveType, receiveBlocks),
                                        OP(op), root, COMM(comm), &request);
    error = awaited ? gw_await(error, &request) : error;
  }
  if (receiveBase) {
    (*env)->ReleasePrimitiveArrayCritical(env, receiveArray, receiveBase, 0);
  }
  if (sendBase) {
    (*env)->ReleasePrimitiveArrayCritical(env, sendArray, sendBase, JNI_ABORT);
  }
  return gw_started(error, &request);
}

SHIM(jint, callPlain, jint kind, jlong send, jint sendCount, jlong sendType, jlong receive,
     jint receiveCount, jlong receiveType, jlong op, jint root, jlong comm) {
  MPI_Request unused = MPI_REQUEST_NULL;
  return dispatch(kind, BLOCKING, side_of(PTR(send), sendCount, sendType, 0),
                  side_of(PTR(receive), receiveCount, receiveType, 0), OP(op), root, COMM(comm),
                  &unused);
}

SHIM(jint, allReduce, jlong send, jlong receive, jint count, jlong type, jlong op, jlong comm) {
  return MPI_Allreduce(PTR(send), PTR(receive), count, TYPE(type), OP(op), COMM(comm));
}

/* The three arrays in the description of a side of a w form. */
#define ARRAYS(s) \
  (const void *)((s) + 2), (const void *)((s) + 2 + (s)[1]), (const void *)((s) + 2 + 2 * (s)[1])
#define TYPED send ? PTR(out[0]) : MPI_IN_PLACE, ARRAYS(out), PTR(in[0]), ARRAYS(in), COMM(comm)

SHIM(jlong, exchange, jint kind, jint form, jboolean wide, jlong send, jlong receive, jlong comm) {
  const jlong *in = PTR(receive);
  const jlong *out = send ? PTR(send) : in;
  MPI_Request started = MPI_REQUEST_NULL;
  MPI_Request *request = &started;
  int awaited = form & AWAITED;
  form -= awaited;
  int error = kind == ALLTOALLW ? IN_FORM(MPI_Alltoallw, MPI_Ialltoallw, TYPED)
              : wide ? IN_WIDE_FORM(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, TYPED)
                     : IN_FORM(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, TYPED);
  return gw_started(awaited ? gw_await(error, request) : error, request);
}
