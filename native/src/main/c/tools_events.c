/*
 * MPI_T events, which came with MPI 4. A library may raise one on any thread, even in a signal
 * handler, so the callback only copies it into a ring that Java reads later.
 */
#include "tools.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define CHAPTER EventCalls

/* An event in the ring: its source, its time stamp, and then a word for each element. */
enum { EVENT_HEAD = 2, MOST_ELEMENTS = GW_NUMBERS - 4 };

typedef struct {
  void *registration;
  size_t words;
  size_t capacity;
  atomic_flag writing;
  atomic_size_t written;
  atomic_size_t taken;
  atomic_llong dropped;
  jlong events[];
} event_ring;

/* An MPI 3.1 header lacks these values, which differ by ABI. */
#if MPI_VERSION >= 4
enum {
  HAS_EVENTS = 1,
  SIGNAL_SAFE = MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE,
  ORDERED = MPI_T_SOURCE_ORDERED
};
#else
enum { HAS_EVENTS = 0, SIGNAL_SAFE = 0, ORDERED = 0 };
#endif

#define UNUSED __attribute__((unused))

/* The callback's own queries, found beforehand because dlsym is not safe in a signal handler. */
static int (*get_source)(void *, int *);
static int (*get_timestamp)(void *, MPI_Count *);
static int (*read_element)(void *, int, void *);

static void record(void *instance, UNUSED void *registration, UNUSED int safety, void *data) {
  event_ring *ring = data;
  if (atomic_flag_test_and_set(&ring->writing)) {
    ring->dropped++;
    return;
  }
  if (ring->written - ring->taken == ring->capacity) {
    ring->dropped++;
  } else {
    jlong *event = &ring->events[ring->written % ring->capacity * ring->words];
    int source = 0;
    MPI_Count ticks = 0;
    get_source(instance, &source);
    get_timestamp(instance, &ticks);
    event[0] = source;
    event[1] = ticks;
    for (size_t word = EVENT_HEAD; word < ring->words; word++) {
      read_element(instance, (int)(word - EVENT_HEAD), &event[word]);
    }
    ring->written++;
  }
  atomic_flag_clear(&ring->writing);
}

static void count_dropped(MPI_Count count, UNUSED void *registration, UNUSED int source,
                          UNUSED int safety, void *data) {
  event_ring *ring = data;
  if (ring != NULL) {
    ring->dropped += count;
  }
}

static void release(UNUSED void *registration, UNUSED int safety, void *data) { free(data); }

/* The library makes an info object for each query, whether or not the caller wants one. */
static void discard(MPI_Info *info) {
  if (*info != MPI_INFO_NULL) {
    MPI_Info_free(info);
  }
}

SHIM(jint, count, jlong count) {
  return HAS_EVENTS ? OPTIONAL(MPI_T_event_get_num, PTR(count)) : MPI_ERR_UNSUPPORTED_OPERATION;
}

SHIM(jint, info, jint index, jlong out) {
  gw_reply *reply = PTR(out);
  int name_bytes = GW_NAME_BYTES - 1;
  int description_bytes = GW_DESCRIPTION_BYTES - 1;
  int verbosity = 0;
  int binding = 0;
  int elements = MOST_ELEMENTS;
  MPI_Datatype types[MOST_ELEMENTS] = {0};
  MPI_Aint displacements[MOST_ELEMENTS];
  MPI_T_enum names = MPI_T_ENUM_NULL;
  MPI_Info info = MPI_INFO_NULL;
  int error = OPTIONAL(MPI_T_event_get_info, index, reply->name, &name_bytes, &verbosity, types,
                       displacements, &elements, &names, &info, reply->description,
                       &description_bytes, &binding);
  discard(&info);
  gw_describe(reply, verbosity, binding, names);
  reply->numbers[3] = elements < MOST_ELEMENTS ? elements : MOST_ELEMENTS;
  for (int i = 0; error == MPI_SUCCESS && i < reply->numbers[3]; i++) {
    reply->numbers[4 + i] = gw_value_type(types[i]);
  }
  return error;
}

SHIM(jint, countInCategory, jint category, jlong count) {
  return HAS_EVENTS ? OPTIONAL(MPI_T_category_get_num_events, category, PTR(count))
                    : MPI_ERR_UNSUPPORTED_OPERATION;
}

SHIM(jint, inCategory, jint category, jint count, jlong indices) {
  return OPTIONAL(MPI_T_category_get_events, category, count, PTR(indices));
}

SHIM(jint, sourceCount, jlong count) {
  return HAS_EVENTS ? OPTIONAL(MPI_T_source_get_num, PTR(count)) : MPI_ERR_UNSUPPORTED_OPERATION;
}

SHIM(jint, sourceTime, jint index, jlong ticks) {
  return OPTIONAL(MPI_T_source_get_timestamp, index, PTR(ticks));
}

SHIM(jint, sourceInfo, jint index, jlong out) {
  gw_reply *reply = PTR(out);
  int name_bytes = GW_NAME_BYTES - 1;
  int description_bytes = GW_DESCRIPTION_BYTES - 1;
  int ordering = 0;
  MPI_Count ticks_per_second = 0;
  MPI_Count most_ticks = 0;
  MPI_Info info = MPI_INFO_NULL;
  int error = OPTIONAL(MPI_T_source_get_info, index, reply->name, &name_bytes, reply->description,
                       &description_bytes, &ordering, &ticks_per_second, &most_ticks, &info);
  discard(&info);
  reply->numbers[0] = ticks_per_second;
  reply->numbers[1] = ordering == ORDERED;
  return error;
}

static int unregister(event_ring *ring) {
  return OPTIONAL(MPI_T_event_handle_free, ring->registration, (void *)ring, release);
}

SHIM(jint, listen, jint index, jlong object, jint elements, jint capacity, jlong result) {
  if (read_element == NULL) {
    get_source = (int (*)(void *, int *))gw_symbol("MPI_T_event_get_source");
    get_timestamp = (int (*)(void *, MPI_Count *))gw_symbol("MPI_T_event_get_timestamp");
    read_element = (int (*)(void *, int, void *))gw_symbol("MPI_T_event_read");
  }
  if (get_source == NULL || get_timestamp == NULL || read_element == NULL) {
    return MPI_ERR_UNSUPPORTED_OPERATION;
  }
  size_t words = EVENT_HEAD + (size_t)elements;
  event_ring *ring = calloc(1, sizeof *ring + words * (size_t)capacity * sizeof(jlong));
  if (ring == NULL) {
    return MPI_T_ERR_MEMORY;
  }
  ring->words = words;
  ring->capacity = (size_t)capacity;
  int error =
      OPTIONAL(MPI_T_event_handle_alloc, index, PTR(object), MPI_INFO_NULL, &ring->registration);
  if (error != MPI_SUCCESS) {
    free(ring);
    return error;
  }
  error = OPTIONAL(MPI_T_event_register_callback, ring->registration, (int)SIGNAL_SAFE,
                   MPI_INFO_NULL, (void *)ring, record);
  if (error == MPI_SUCCESS) {
    error = OPTIONAL(MPI_T_event_set_dropped_handler, ring->registration, count_dropped);
  }
  *(jlong *)PTR(result) = (jlong)(intptr_t)ring;
  if (error != MPI_SUCCESS) {
    unregister(ring);
  }
  return error;
}

SHIM(jboolean, take, jlong address, jlong out) {
  event_ring *ring = PTR(address);
  if (ring->taken == ring->written) {
    return JNI_FALSE;
  }
  memcpy(PTR(out), &ring->events[ring->taken % ring->capacity * ring->words],
         ring->words * sizeof(jlong));
  ring->taken++;
  return JNI_TRUE;
}

SHIM(jint, hints, jlong address, jboolean ofCallback, jlong info) {
  void *registration = ((event_ring *)PTR(address))->registration;
  return ofCallback
             ? OPTIONAL(MPI_T_event_callback_get_info, registration, (int)SIGNAL_SAFE, PTR(info))
             : OPTIONAL(MPI_T_event_handle_get_info, registration, PTR(info));
}

SHIM(jint, setHints, jlong address, jlong info) {
  void *registration = ((event_ring *)PTR(address))->registration;
  int error = OPTIONAL(MPI_T_event_handle_set_info, registration, INFO(info));
  return error == MPI_SUCCESS
             ? OPTIONAL(MPI_T_event_callback_set_info, registration, (int)SIGNAL_SAFE, INFO(info))
             : error;
}

SHIM(jlong, dropped, jlong address) { return ((event_ring *)PTR(address))->dropped; }

SHIM(jint, close, jlong address) { return unregister(PTR(address)); }
