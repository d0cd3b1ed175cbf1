/* Every collective operation, in its blocking, non-blocking and persistent form. */
#include "gangway.h"

#define CHAPTER CollectiveCalls

/* In the order of Form.java. */
enum { BLOCKING, ASYNC, PERSISTENT };

/* In the order of Collective.java. */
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
};

/* One side of an operation. The v forms use counts and displacements, and the others count. */
typedef struct {
  void *data;
  int count;
  MPI_Datatype type;
  const int *counts;
  const int *displacements;
} side;

#define WHOLE(s) (s).data, (s).count, (s).type
#define BLOCKS(s) (s).data, (s).counts, (s).displacements, (s).type

#define IN_FORM(blocking, async, ...)             \
  (form == BLOCKING ? blocking(__VA_ARGS__)       \
   : form == ASYNC  ? async(__VA_ARGS__, request) \
                    : OPTIONAL(blocking##_init, __VA_ARGS__, MPI_INFO_NULL, request))

static inline int dispatch(int kind, int form, side out, side in, MPI_Op op, int root,
                           MPI_Comm comm, MPI_Request *request) {
  /* A broadcast or reduction takes one count and type, and either side may be absent. */
  side only = in.data != NULL ? in : out;
  switch (kind) {
    case BARRIER:
      return IN_FORM(MPI_Barrier, MPI_Ibarrier, comm);
    case BCAST:
      return IN_FORM(MPI_Bcast, MPI_Ibcast, WHOLE(only), root, comm);
    case GATHER:
      return IN_FORM(MPI_Gather, MPI_Igather, WHOLE(out), WHOLE(in), root, comm);
    case GATHERV:
      return IN_FORM(MPI_Gatherv, MPI_Igatherv, WHOLE(out), BLOCKS(in), root, comm);
    case SCATTER:
      return IN_FORM(MPI_Scatter, MPI_Iscatter, WHOLE(out), WHOLE(in), root, comm);
    case SCATTERV:
      return IN_FORM(MPI_Scatterv, MPI_Iscatterv, BLOCKS(out), WHOLE(in), root, comm);
    case ALLGATHER:
      return IN_FORM(MPI_Allgather, MPI_Iallgather, WHOLE(out), WHOLE(in), comm);
    case ALLGATHERV:
      return IN_FORM(MPI_Allgatherv, MPI_Iallgatherv, WHOLE(out), BLOCKS(in), comm);
    case ALLTOALL:
      return IN_FORM(MPI_Alltoall, MPI_Ialltoall, WHOLE(out), WHOLE(in), comm);
    case ALLTOALLV:
      return IN_FORM(MPI_Alltoallv, MPI_Ialltoallv, BLOCKS(out), BLOCKS(in), comm);
    case REDUCE:
      return IN_FORM(MPI_Reduce, MPI_Ireduce, out.data, in.data, only.count, only.type, op, root,
                     comm);
    case ALLREDUCE:
      return IN_FORM(MPI_Allreduce, MPI_Iallreduce, out.data, WHOLE(in), op, comm);
    case REDUCE_SCATTER_BLOCK:
      return IN_FORM(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out.data, WHOLE(in), op,
                     comm);
    case REDUCE_SCATTER:
      return IN_FORM(MPI_Reduce_scatter, MPI_Ireduce_scatter, out.data, in.data, out.counts,
                     in.type, op, comm);
    case SCAN:
      return IN_FORM(MPI_Scan, MPI_Iscan, out.data, WHOLE(in), op, comm);
    case EXSCAN:
      return IN_FORM(MPI_Exscan, MPI_Iexscan, out.data, WHOLE(in), op, comm);
    case NEIGHBOR_ALLGATHER:
      return IN_FORM(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, WHOLE(out), WHOLE(in), comm);
    case NEIGHBOR_ALLGATHERV:
      return IN_FORM(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, WHOLE(out), BLOCKS(in),
                     comm);
    case NEIGHBOR_ALLTOALL:
      return IN_FORM(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, WHOLE(out), WHOLE(in), comm);
    case NEIGHBOR_ALLTOALLV:
      return IN_FORM(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, BLOCKS(out), BLOCKS(in),
                     comm);
    default:
      return MPI_ERR_ARG;
  }
}

/* Java lays out blocks as their number, then the counts, then the displacements. */
static inline side side_of(void *data, jint count, jlong type, jlong blocks) {
  const int *table = PTR(blocks);
  return (side){data, count, TYPE(type), table ? table + 1 : NULL,
                table ? table + 1 + table[0] : NULL};
}

SHIM(jlong, call, jint kind, jint form, jobject sendArray, jlong send, jint sendCount,
     jlong sendType, jlong sendBlocks, jobject receiveArray, jlong receive, jint receiveCount,
     jlong receiveType, jlong receiveBlocks, jlong op, jint root, jlong comm) {
  void *sendBase = sendArray ? (*env)->GetPrimitiveArrayCritical(env, sendArray, NULL) : NULL;
  void *receiveBase =
      receiveArray ? (*env)->GetPrimitiveArrayCritical(env, receiveArray, NULL) : NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  int error = MPI_ERR_NO_MEM;
  if ((sendBase || !sendArray) && (receiveBase || !receiveArray)) {
    side out = side_of(PTR((intptr_t)sendBase + send), sendCount, sendType, sendBlocks);
    side in =
        side_of(PTR((intptr_t)receiveBase + receive), receiveCount, receiveType, receiveBlocks);
    error = dispatch(kind, form, out, in, OP(op), root, COMM(comm), &request);
  }
  if (receiveBase) {
    (*env)->ReleasePrimitiveArrayCritical(env, receiveArray, receiveBase, 0);
  }
  if (sendBase) {
    (*env)->ReleasePrimitiveArrayCritical(env, sendArray, sendBase, JNI_ABORT);
  }
  return gw_started(error, &request);
}
