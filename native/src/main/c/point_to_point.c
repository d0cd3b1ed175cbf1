/*
 * Sends, receives and probes. A blocking call is a non-blocking one that is polled, so that it can
 * stop when another thread wants the gate. Only for a profiler may Java ask for the blocking one.
 */
#include "gate.h"
#include "outcome.h"
#include "overrun_guard.h"
#include "profiler.h"
#include "recipes.h"
#include "waits.h"

#define CHAPTER PointToPointCalls

/* In the order of SendMode.java. */
enum { STANDARD, SYNCHRONOUS, BUFFERED, READY };

#define IN_MODE(mode, standard, synchronous, buffered, ready, ...) \
  ((mode) == STANDARD      ? standard(__VA_ARGS__)                 \
   : (mode) == SYNCHRONOUS ? synchronous(__VA_ARGS__)              \
   : (mode) == BUFFERED    ? buffered(__VA_ARGS__)                 \
                           : ready(__VA_ARGS__))

#define SEND(mode, ...) IN_MODE(mode, MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend, __VA_ARGS__)
#define ISEND(mode, ...) IN_MODE(mode, MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend, __VA_ARGS__)

/* Where a receive or probe is described. Only the holder of the gate uses it. */
static gw_outcome *outcome;

#ifdef GW_ABI_OPENMPI
static MPI_Request empty_request;
#endif

SHIM(void, useOutcome, jlong address) {
  outcome = PTR(address);
#ifdef GW_ABI_OPENMPI
  empty_request = gw_symbol("ompi_request_empty");
#endif
}

/*
 * Whether this is the constant request that the library gives to every send that was complete at
 * once. It needs no freeing, and so no test.
 */
static inline int is_constant(MPI_Request request) {
#if defined(GW_ABI_OPENMPI)
  return request == empty_request;
#elif defined(GW_ABI_MPICH)
  enum { KIND_SHIFT = 30, BUILT_IN = 1 };
  return (uint32_t)request >> KIND_SHIFT == BUILT_IN;
#else
  (void)request;
  return 0;
#endif
}

/* Returns 0 once the request is complete, the request if it is not, or the negated error code. */
static inline jlong poll_request(int error, MPI_Request *request, int polls, MPI_Status *status) {
  while (error == MPI_SUCCESS) {
    int done = 0;
    error = gw_test(request, polls, &done, status);
    if (done) {
      break;
    }
    /* After an error that leaves the request running, Java must keep its memory. */
    if (error == MPI_SUCCESS ? --polls <= 0 || gw_gate_wanted() : *request != MPI_REQUEST_NULL) {
      return HANDLE(*request);
    }
  }
  return -(jlong)error;
}

static inline jlong poll_send(int error, MPI_Request *request, int polls) {
  return error == MPI_SUCCESS && is_constant(*request) && !gw_profiled
             ? 0
             : poll_request(error, request, polls, MPI_STATUS_IGNORE);
}

/* A pinned array must stay within one JNI call, so this waits here instead of returning to Java. */
static jlong finish_pinned(int error, MPI_Request *request, int polls, jboolean shareGate,
                           MPI_Status *status) {
  jlong result = gw_blocks(polls) ? -(jlong)error : poll_request(error, request, polls, status);
  return result > 0 ? -(jlong)gw_wait(request, polls, shareGate, status) : result;
}

SHIM(jlong, send, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm, jint mode,
     jint polls) {
  if (gw_blocks(polls)) {
    return -(jlong)SEND(mode, PTR(data), count, TYPE(type), peer, tag, COMM(comm));
  }
  MPI_Request request;
  int error = ISEND(mode, PTR(data), count, TYPE(type), peer, tag, COMM(comm), &request);
  return poll_send(error, &request, polls);
}

/* MPI_Recv in the shape of MPI_Irecv, which the guard needs. */
static int receive_at_once(void *data, int count, MPI_Datatype type, int peer, int tag,
                           MPI_Comm comm, MPI_Request *request) {
  MPI_Status status = {0};
  int error = MPI_Recv(data, count, type, peer, tag, comm, &status);
  gw_describe(&status, outcome);
  *request = MPI_REQUEST_NULL;
  return error;
}

/* Whether an unguarded and a guarded receive may leave its request to the next (LateFrees.java). */
static char frees_late[2];
static MPI_Request spent;

static inline void free_spent(void) {
  if (spent != 0) {
    PMPI_Request_free(&spent);
    spent = 0;
  }
}

SHIM(void, freeLate, jboolean unguarded, jboolean guarded) {
  frees_late[0] = (char)unguarded;
  frees_late[1] = (char)guarded;
}

SHIM(void, freeSpent) { free_spent(); }

/* Like poll_request, but a short message that has arrived leaves its request spent. */
static inline jlong watch_receive(MPI_Request request, int polls, gw_outcome *message) {
  enum { SHORT_BYTES = 1024 };
  MPI_Status status = {0};
  int done = 0;
  int error = MPI_SUCCESS;
  free_spent();
  do {
    error = PMPI_Request_get_status(request, &done, &status);
  } while (error == MPI_SUCCESS && !done && --polls > 0 && !gw_gate_wanted());
  gw_describe(&status, message);
  if (error == MPI_SUCCESS && done && message->bytes > 0 && message->bytes <= SHORT_BYTES) {
    spent = request;
    return 0;
  }
  jlong result = poll_request(MPI_SUCCESS, &request, 1, &status);
  gw_describe(&status, message);
  return result;
}

SHIM(jlong, receive, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm,
     jint guard, jint polls) {
  MPI_Request request;
  if (gw_blocks(polls)) {
    int error = GUARDED(receive_at_once, guard, PTR(data), count, TYPE(type), peer, tag, COMM(comm),
                        &request);
    return error == MPI_SUCCESS ? INT64_MIN + outcome->bytes : -(jlong)error;
  }
  int error =
      GUARDED(MPI_Irecv, guard, PTR(data), count, TYPE(type), peer, tag, COMM(comm), &request);
  gw_outcome message;
  jlong result = 0;
  if (error == MPI_SUCCESS && frees_late[guard != GW_UNGUARDED]) {
    result = watch_receive(request, polls, &message);
  } else {
    MPI_Status status = {0};
    result = poll_request(error, &request, polls, &status);
    gw_describe(&status, &message);
  }
  if (result == 0 && (peer == MPI_ANY_SOURCE || tag == MPI_ANY_TAG)) {
    outcome->envelope = message.envelope;
  }
  return result == 0 ? INT64_MIN + message.bytes : result;
}

SHIM(jlong, sendPinned, jobject array, jlong offset, jint count, jlong type, jint peer, jint tag,
     jlong comm, jint mode, jint polls, jboolean shareGate) {
  char *data = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  if (data == NULL) {
    return -MPI_ERR_NO_MEM;
  }
  MPI_Request request = MPI_REQUEST_NULL;
  int error = gw_blocks(polls)
                  ? SEND(mode, data + offset, count, TYPE(type), peer, tag, COMM(comm))
                  : ISEND(mode, data + offset, count, TYPE(type), peer, tag, COMM(comm), &request);
  jlong result = finish_pinned(error, &request, polls, shareGate, MPI_STATUS_IGNORE);
  (*env)->ReleasePrimitiveArrayCritical(env, array, data, JNI_ABORT);
  return result;
}

SHIM(jlong, receivePinned, jobject array, jlong offset, jint count, jlong type, jint peer, jint tag,
     jlong comm, jint polls, jboolean shareGate) {
  char *data = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  if (data == NULL) {
    return -MPI_ERR_NO_MEM;
  }
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status = {0};
  int error = gw_blocks(polls)
                  ? MPI_Recv(data + offset, count, TYPE(type), peer, tag, COMM(comm), &status)
                  : MPI_Irecv(data + offset, count, TYPE(type), peer, tag, COMM(comm), &request);
  jlong result = finish_pinned(error, &request, polls, shareGate, &status);
  (*env)->ReleasePrimitiveArrayCritical(env, array, data, 0);
  gw_describe(&status, outcome);
  return result;
}

inline jlong gw_start_send(void *data, int count, MPI_Datatype type, int peer, int tag,
                           MPI_Comm comm, int mode) {
  MPI_Request request;
  return poll_send(ISEND(mode, data, count, type, peer, tag, comm, &request), &request, 1);
}

SHIM(jlong, startSend, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm,
     jint mode) {
  return gw_start_send(PTR(data), count, TYPE(type), peer, tag, COMM(comm), mode);
}

SHIM(jlong, startReceive, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm,
     jint guard) {
  MPI_Request request;
  return gw_started(
      GUARDED(MPI_Irecv, guard, PTR(data), count, TYPE(type), peer, tag, COMM(comm), &request),
      &request);
}

SHIM(jlong, startMatchedReceive, jlong data, jint count, jlong type, jlong matched) {
  MPI_Request request;
  MPI_Message message = MESSAGE(matched);
  return gw_started(MPI_Imrecv(PTR(data), count, TYPE(type), &message, &request), &request);
}

SHIM(jlong, sendInit, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm,
     jint mode) {
  MPI_Request request;
  return gw_started(IN_MODE(mode, MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init,
                            PTR(data), count, TYPE(type), peer, tag, COMM(comm), &request),
                    &request);
}

SHIM(jlong, receiveInit, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm,
     jint guard) {
  MPI_Request request;
  return gw_started(
      GUARDED(MPI_Recv_init, guard, PTR(data), count, TYPE(type), peer, tag, COMM(comm), &request),
      &request);
}

/* One of so many probes. Of those that only poll, a profiler sees the one that claims a message. */
static inline int look(int peer, int tag, MPI_Comm comm, int polls, int *found, MPI_Message *claim,
                       MPI_Status *status) {
  if (gw_blocks(polls)) {
    *found = 1;
    return claim ? MPI_Mprobe(peer, tag, comm, claim, status) : MPI_Probe(peer, tag, comm, status);
  }
  if (gw_profiled && !gw_asks(polls)) {
    int error = PMPI_Iprobe(peer, tag, comm, found, status);
    if (error != MPI_SUCCESS || !*found || !claim) {
      return error;
    }
  }
  return claim ? MPI_Improbe(peer, tag, comm, found, claim, status)
               : MPI_Iprobe(peer, tag, comm, found, status);
}

SHIM(jint, probe, jint peer, jint tag, jlong comm, jboolean match, jint polls) {
  MPI_Status status = {0};
  MPI_Message message = MPI_MESSAGE_NULL;
  int found = 0;
  do {
    int error = look(peer, tag, COMM(comm), polls, &found, match ? &message : NULL, &status);
    if (error != MPI_SUCCESS) {
      return -error;
    }
  } while (!found && gw_poll_again(&polls));
  if (found) {
    gw_describe(&status, outcome);
    outcome->handle = HANDLE(message);
  }
  return found != 0;
}

/*
 * A probe of MPICH's that finds nothing goes on to poll, and may so take in the very message that
 * it missed. But a poll leaves the network alone if it has finished a collective, so this gives it
 * one to finish. A barrier or a reduction of one rank would be over before the poll.
 */
SHIM(jint, probeArrived, jint tag, jlong comm) {
  int in = 0;
  int out = 0;
  MPI_Request decoy;
  int error = PMPI_Iscan(&in, &out, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF, &decoy);
  if (error != MPI_SUCCESS) {
    return -error;
  }
  MPI_Status status = {0};
  int found = 0;
  error = PMPI_Iprobe(MPI_ANY_SOURCE, tag, COMM(comm), &found, &status);
  int later = PMPI_Wait(&decoy, MPI_STATUS_IGNORE);
  if (error != MPI_SUCCESS || later != MPI_SUCCESS) {
    return error != MPI_SUCCESS ? -error : -later;
  }
  if (found) {
    gw_describe(&status, outcome);
  }
  return found != 0;
}
