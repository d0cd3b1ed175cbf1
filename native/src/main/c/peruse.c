/*
 * Open MPI's PERUSE events. Only a library that was configured with them installs their header, so
 * everything is found by name. The callback writes records of the trace format, and never calls
 * Java.
 */
#define _GNU_SOURCE
#include "overrun_guard.h"

#include <sched.h>
#include <time.h>

#define CHAPTER PeruseCalls

/* In the order of the trace format's types. */
static const char *const event_names[] = {
    "PERUSE_COMM_REQ_ACTIVATE",
    "PERUSE_COMM_REQ_MATCH_UNEX",
    "PERUSE_COMM_REQ_INSERT_IN_POSTED_Q",
    "PERUSE_COMM_REQ_REMOVE_FROM_POSTED_Q",
    "PERUSE_COMM_REQ_XFER_BEGIN",
    "PERUSE_COMM_REQ_XFER_CONTINUE",
    "PERUSE_COMM_REQ_XFER_END",
    "PERUSE_COMM_REQ_COMPLETE",
    "PERUSE_COMM_REQ_NOTIFY",
    "PERUSE_COMM_MSG_ARRIVED",
    "PERUSE_COMM_MSG_INSERT_IN_UNEX_Q",
    "PERUSE_COMM_MSG_REMOVE_FROM_UNEX_Q",
    "PERUSE_COMM_MSG_MATCH_POSTED_REQ",
    "PERUSE_COMM_SEARCH_POSTED_Q_BEGIN",
    "PERUSE_COMM_SEARCH_POSTED_Q_END",
    "PERUSE_COMM_SEARCH_UNEX_Q_BEGIN",
    "PERUSE_COMM_SEARCH_UNEX_Q_END",
};

enum { FIRST_TYPE = 64, UNEXPECTED_SEARCH_BEGIN = 79, UNEXPECTED_SEARCH_END = 80 };

/* The layout of peruse_comm_spec_t. */
typedef struct {
  MPI_Comm comm;
  void *buffer;
  int count;
  MPI_Datatype datatype;
  int peer;
  int tag;
  int receives;
} message_spec;

typedef struct {
  int64_t time;
  uint8_t type;
  uint8_t receives;
  uint16_t thread;
  int32_t name;
  int32_t comm;
  int32_t request;
  int32_t peer;
  int32_t tag;
  int64_t bytes;
  int64_t id;
} event_record;

_Static_assert(sizeof(event_record) == 48, "the trace format's records have 48 bytes");

static struct {
  event_record *records;
  int64_t capacity;
  int64_t *count;
  uint8_t last_type;
  /* At MPI_THREAD_MULTIPLE, several threads raise events. */
  char busy;
} ring;

static void lock_ring(void) {
  while (__atomic_test_and_set(&ring.busy, __ATOMIC_ACQUIRE)) {
    sched_yield();
  }
}

static void unlock_ring(void) { __atomic_clear(&ring.busy, __ATOMIC_RELEASE); }

/* Each poll of a probe searches the unexpected queue. Of such a run, only the first is kept. */
static int is_repeated_search(uint8_t type) {
  return ring.last_type == UNEXPECTED_SEARCH_END &&
         (type == UNEXPECTED_SEARCH_BEGIN || type == UNEXPECTED_SEARCH_END);
}

static int64_t bytes_of(const message_spec *spec) {
  return spec->count > 0 && spec->datatype != MPI_DATATYPE_NULL
             ? gw_unguarded_bytes(spec->count, spec->datatype)
             : 0;
}

/* The label holds the communicator's id above the record's type. */
static int on_event(__attribute__((unused)) void *handle, MPI_Aint id, const message_spec *spec,
                    void *label) {
  uint8_t type = (uint8_t)(uintptr_t)label;
  lock_ring();
  if (ring.records != NULL && !is_repeated_search(type)) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t count = *ring.count;
    /* A reader that sees any of this record must also see the count that gave its slot away. */
    __atomic_thread_fence(__ATOMIC_RELEASE);
    ring.records[count % ring.capacity] = (event_record){
        .time = now.tv_sec * 1000000000L + now.tv_nsec,
        .type = type,
        .receives = spec->receives != 0,
        .comm = (int32_t)((uintptr_t)label >> 8U),
        .peer = spec->peer,
        .tag = spec->tag,
        .bytes = bytes_of(spec),
        .id = id,
    };
    ring.last_type = type;
    __atomic_store_n(ring.count, count + 1, __ATOMIC_RELEASE);
  }
  unlock_ring();
  return 0;
}

SHIM(void, writeTo, jlong records, jlong capacity, jlong count) {
  lock_ring();
  ring.records = PTR(records);
  ring.capacity = capacity;
  ring.count = PTR(count);
  ring.last_type = 0;
  unlock_ring();
}

static int activate(int event, MPI_Comm comm, jlong label) {
  void *handle = NULL;
  int error = OPTIONAL(PERUSE_Event_comm_register, event, comm, on_event, PTR(label), &handle);
  return error != 0 ? error : OPTIONAL(PERUSE_Event_activate, handle);
}

SHIM(jint, watch, jlong comm, jint id) {
  int error = OPTIONAL(PERUSE_Init);
  for (size_t i = 0; error == 0 && i < sizeof event_names / sizeof event_names[0]; i++) {
    int event = 0;
    if (OPTIONAL(PERUSE_Query_event, event_names[i], &event) == 0) {
      error = activate(event, COMM(comm), (jlong)id * 256 + FIRST_TYPE + (jlong)i);
    }
  }
  return error;
}
