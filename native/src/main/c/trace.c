/*
 * Writes a trace's call ring, which all threads share. It has a lock of its own, because regions
 * and the ends of waits are recorded outside the gate.
 */
#include "trace_totals.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHAPTER TraceCalls

/* A record that is passed to a function goes through memory, and reading it back stalls. */
#define INLINE static inline __attribute__((always_inline))

typedef struct {
  int64_t time;
  /* The type, and the flags above it. */
  uint16_t kind;
  uint16_t thread;
  int32_t name;
  int32_t comm;
  int32_t request;
  int32_t peer;
  int32_t tag;
  int64_t value;
  uint32_t sequence;
  int32_t site;
} record;

_Static_assert(sizeof(record) == 48, "the trace format's records have 48 bytes");

enum { CALL = 1, SEND, RECEIVE, PROBE, COLLECTIVE, WAIT, COMPLETE, RETURN, POLLS, ENGINE };
enum { REGION_BEGIN = 11, PAUSE = 13, TYPE = 0xff, INSIDE = 1 << 8, STATUS = 2 << 8 };
enum { FINALIZE = CALL | 2 << 8, ANY_TAG = -1, NO_RANK = -2 };

/* What a caller can ask for besides, as in Format.java. These do not go into the record. */
enum {
  OUTLIVES = 1 << 16,
  ENDS = 1 << 17,
  TESTED = 1 << 18,
  CLAIMED = 1 << 19,
  RECEIVED = 1 << 20,
  AS_COMPLETED = 1 << 21,
  COMPLETES = 1 << 22,
};

enum { TAG_CLASSES = 64, SPINS = 200, POLL_GAP = 1000000, STEP_GAP = 20000000 };
enum { NOTABLE_PAUSE = 50000 };

/* A communicator's sequence numbers. A peer gets its counters with its first message. */
typedef struct {
  int32_t id;
  uint32_t collectives;
  size_t peers;
  uint32_t **counters;
} channel;

static struct {
  char busy;
  /* NULL once the recording has ended. */
  record *next;
  record *first;
  record *end;
  int64_t *count;
  /* The same number, which so need not be read from the file. */
  int64_t records;
  int64_t latest;
  int32_t requests;
  int32_t looking;
} ring GW_NEAR;

__attribute__((noinline)) static void await_lock(void) {
  for (int round = 0; __atomic_test_and_set(&ring.busy, __ATOMIC_ACQUIRE); round++) {
    if (round >= SPINS) {
      /* The holder has lost its core, perhaps to this thread. */
      nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
      round = SPINS;
    }
  }
}

void gw_trace_lock(void) {
  if (__builtin_expect(__atomic_test_and_set(&ring.busy, __ATOMIC_ACQUIRE), 0)) {
    await_lock();
  }
}

void gw_trace_unlock(void) { __atomic_clear(&ring.busy, __ATOMIC_RELEASE); }

INLINE void add(const gw_track *track, record entry) {
  record *slot = ring.next;
  if (slot == NULL) {
    return;
  }
  /* Threads read the clock before they take the lock. */
  ring.latest = entry.time = gw_later(ring.latest, entry.time);
  entry.thread = (uint16_t)track->thread;
  /* A reader that sees any of this record must also see the count that gave its slot away. */
  __atomic_thread_fence(__ATOMIC_RELEASE);
  *slot = entry;
  int64_t records = ring.records + 1;
  __atomic_store_n(&ring.records, records, __ATOMIC_RELAXED);
  __atomic_store_n(ring.count, records, __ATOMIC_RELEASE);
  ring.next = slot + 1 == ring.end ? ring.first : slot + 1;
  /* The next lock would otherwise wait for these stores to miss the cache. */
  __builtin_prefetch(slot + 32, 1);
}

__attribute__((noinline)) static uint32_t *new_counters(channel *comm, size_t peer) {
  if (peer >= comm->peers) {
    size_t peers = peer + 1 + comm->peers;
    uint32_t **grown = realloc(comm->counters, peers * sizeof *grown);
    if (grown == NULL) {
      return NULL;
    }
    memset(grown + comm->peers, 0, (peers - comm->peers) * sizeof *grown);
    comm->counters = grown;
    comm->peers = peers;
  }
  return comm->counters[peer] = calloc((size_t)2 * TAG_CLASSES, sizeof(uint32_t));
}

/* Returns a message's sequence number, and moves the next one's on. */
INLINE uint32_t count_message(channel *comm, int peer, int tag, int received, int change) {
  if (comm == NULL || peer < 0) {
    return 0;
  }
  uint32_t *counters = (size_t)peer < comm->peers ? comm->counters[peer] : NULL;
  counters = counters != NULL ? counters : new_counters(comm, (size_t)peer);
  if (counters == NULL) {
    return 0;
  }
  uint32_t *counter = &counters[received * TAG_CLASSES + (uint32_t)tag % TAG_CLASSES];
  *counter += change;
  return *counter - change;
}

static int32_t id_of(const channel *comm) { return comm == NULL ? 0 : comm->id; }

INLINE void open_call(gw_track *track, int32_t name, int64_t time) {
  if (track->depth++ == 0) {
    time = gw_later(time, track->since);
    track->gap = time - track->since;
    track->since = time;
    track->name = name;
    track->bytes = 0;
    track->moved = 0;
    track->arguments = 0;
    gw_totals_enter(track, time);
  }
}

/* Ends the innermost call, and returns its row of the totals. Only the outermost has one. */
INLINE int32_t close_call(JNIEnv *env, gw_track *track, record *last, int64_t *looked_until) {
  if (track->depth == 0 || --track->depth > 0) {
    return 0;
  }
  int64_t now = last->time = gw_later(last->time, track->since);
  gw_totals_leave(track, now);
  int32_t row = gw_row_of_call(env, track, now, looked_until);
  gw_totals_count(track, row, now - track->since, last->kind == POLLS);
  last->site = gw_rows[row].site;
  track->since = gw_later(now, *looked_until);
  return row;
}

INLINE int32_t leave(JNIEnv *env, gw_track *track, record last, channel *received_on) {
  int64_t looked_until = 0;
  int32_t row = close_call(env, track, &last, &looked_until);
  last.sequence = count_message(received_on, last.peer, last.tag, 1, 1);
  add(track, last);
  if (looked_until != 0 && looked_until - last.time > NOTABLE_PAUSE) {
    add(track,
        (record){.time = last.time, .kind = PAUSE, .name = ring.looking, .value = looked_until});
  }
  return row;
}

/* Counts a poll or step into a recent record of its kind and thread, or else begins one. */
static void repeat(const gw_track *track, record entry, int64_t longest_gap) {
  record *recent = ring.next;
  for (int back = 0; recent != NULL && back < 2 && back < ring.records; back++) {
    recent = (recent == ring.first ? ring.end : recent) - 1;
    if (recent->kind == entry.kind && recent->thread == track->thread &&
        entry.time - recent->value <= longest_gap && recent->sequence < INT32_MAX) {
      recent->value = entry.value;
      __atomic_store_n(&recent->sequence, recent->sequence + 1, __ATOMIC_RELEASE);
      return;
    }
  }
  entry.value = gw_later(ring.latest, entry.value);
  entry.sequence = 1;
  add(track, entry);
}

SHIM(void, open, jlong file, jint looking, jboolean use_counter, jlong slow) {
  gw_header *header = PTR(file);
  gw_clock_start(use_counter);
  gw_trace_lock();
  ring.first = ring.next = PTR(file + header->calls.offset);
  ring.end = ring.first + header->calls.capacity;
  ring.count = &header->calls.count;
  ring.records = header->calls.count;
  ring.latest = header->anchor;
  ring.looking = looking;
  gw_totals_start(header);
  gw_lines_start(slow);
  gw_trace_unlock();
}

SHIM(void, close) {
  gw_trace_lock();
  ring.next = NULL;
  gw_trace_unlock();
}

SHIM(jlong, newChannel, jint id) {
  channel *made = calloc(1, sizeof *made);
  if (made != NULL) {
    made->id = id;
  }
  return (jlong)(intptr_t)made;
}

SHIM(void, freeChannel, jlong address) {
  channel *comm = PTR(address);
  for (size_t peer = 0; comm != NULL && peer < comm->peers; peer++) {
    free(comm->counters[peer]);
  }
  free(comm == NULL ? NULL : comm->counters);
  free(comm);
}

SHIM(void, mark, jlong address) {
  gw_track *track = PTR(address);
  track->marked = gw_clock_now(&track->clock);
}

SHIM(void, test, jlong address, jint name) {
  gw_track *track = PTR(address);
  track->tested = gw_clock_now(&track->clock);
  track->test = name;
}

/* Adds an operation to the open call, and returns its request. */
INLINE int32_t post(gw_track *track, int64_t time, int kind, int32_t name, channel *comm, int peer,
                    int tag, int64_t bytes, int32_t request) {
  int type = kind & TYPE;
  peer = peer < NO_RANK ? NO_RANK : peer;
  tag = tag < ANY_TAG ? ANY_TAG : tag;
  bytes = bytes < 0 ? 0 : bytes;
  record entry = {time, (uint16_t)kind, 0, name, id_of(comm), request, peer, tag, bytes, 0, 0};
  if (kind & OUTLIVES) {
    ring.requests = entry.request = ring.requests == INT32_MAX ? 1 : ring.requests + 1;
  }
  if (type == SEND) {
    entry.sequence = count_message(comm, peer, tag, 0, 1);
  } else if (type == COLLECTIVE && comm != NULL) {
    entry.sequence = comm->collectives++;
  }
  add(track, entry);
  if (track->depth == 1) {
    int counted = (type == SEND && peer >= 0) || type == COLLECTIVE || (kind & CLAIMED);
    track->bytes += counted ? bytes : 0;
    track->moved += counted || type == WAIT ? bytes : 0;
    track->arguments =
        gw_mix(track->arguments + (uint64_t)bytes * 31 + (uint64_t)entry.comm, gw_pair(peer, tag));
  }
  return entry.request;
}

SHIM(jlong, enter, jlong address, jint kind, jint name, jlong on, jint peer, jint tag, jlong bytes,
     jint request) {
  gw_track *track = PTR(address);
  int64_t now = kind & INSIDE ? track->since : gw_clock_now(&track->clock);
  int64_t began = kind & TESTED ? track->tested : now;
  if ((kind & ENDS) && !(kind & CLAIMED) && (kind & TYPE) != WAIT && track->marked != 0) {
    began = track->marked;
    track->marked = 0;
  }
  gw_trace_lock();
  if ((uint16_t)kind == FINALIZE) {
    gw_totals_stop(now);
  }
  if (!(kind & INSIDE)) {
    open_call(track, name, began);
  }
  request = post(track, began, kind, name, PTR(on), peer, tag, bytes, request);
  int32_t row = kind & ENDS ? leave(env, track, (record){.time = now, .kind = RETURN}, NULL) : 0;
  if (kind & COMPLETES) {
    add(track, (record){.time = now, .kind = COMPLETE, .request = request});
    request = 0;
  }
  gw_trace_unlock();
  return (jlong)gw_pair(row, request);
}

SHIM(void, exchange, jlong address, jint name, jlong on, jint peer, jint send_tag, jlong bytes,
     jint source, jint tag, jlong room) {
  gw_track *track = PTR(address);
  int64_t now = gw_clock_now(&track->clock);
  gw_trace_lock();
  open_call(track, name, now);
  post(track, now, SEND, name, PTR(on), peer, send_tag, bytes, 0);
  post(track, now, RECEIVE | INSIDE, name, PTR(on), source, tag, room, 0);
  gw_trace_unlock();
}

INLINE int64_t end_time(gw_track *track, jint kind) {
  /* A wait that ends with a completion has just read the clock. */
  return (kind & AS_COMPLETED) &&
                 track->records_at_completion == __atomic_load_n(&ring.records, __ATOMIC_RELAXED)
             ? track->completed
             : gw_clock_now(&track->clock);
}

SHIM(void, leave, jlong address, jint kind, jlong on, jint peer, jint tag, jlong bytes) {
  gw_track *track = PTR(address);
  channel *comm = PTR(on);
  record last = {
      end_time(track, kind), (uint16_t)kind, 0, 0, id_of(comm), 0, peer, tag, bytes, 0, 0};
  if (track->depth == 1 && (kind & RECEIVED)) {
    track->bytes += bytes;
    track->moved += bytes;
  }
  gw_trace_lock();
  leave(env, track, last, kind & RECEIVED ? comm : NULL);
  gw_trace_unlock();
}

SHIM(void, complete, jlong address, jint kind, jint request, jint row, jlong on, jint peer,
     jint tag, jlong bytes) {
  gw_track *track = PTR(address);
  channel *comm = PTR(on);
  if (!(kind & AS_COMPLETED)) {
    track->completed = gw_clock_now(&track->clock);
  }
  record entry = {
      track->completed, (uint16_t)kind, 0, 0, id_of(comm), request, peer, tag, bytes, 0, 0};
  gw_trace_lock();
  if (track->test != 0) {
    open_call(track, track->test, track->tested);
    add(track,
        (record){.time = track->tested, .kind = WAIT, .name = track->test, .request = request});
    track->test = 0;
    track->moved += bytes;
  }
  if (kind & STATUS) {
    entry.sequence = count_message(comm, peer, tag, 1, 1);
    gw_totals_received(row, row != 0 && peer >= 0 ? bytes : 0);
  }
  add(track, entry);
  track->records_at_completion = ring.records;
  gw_trace_unlock();
}

SHIM(void, endTest, jlong address, jint probe) {
  gw_track *track = PTR(address);
  int32_t name = probe != 0 ? probe : track->test;
  track->test = 0;
  record last = {.time = end_time(track, name == 0 ? AS_COMPLETED : 0)};
  gw_trace_lock();
  if (name == 0) {
    last.kind = RETURN;
    leave(env, track, last, NULL);
  } else {
    int64_t looked_until = 0;
    last.kind = POLLS;
    open_call(track, name, track->tested);
    close_call(env, track, &last, &looked_until);
    repeat(track,
           (record){track->tested, POLLS, .name = name, .value = last.time, .site = last.site},
           POLL_GAP);
  }
  gw_trace_unlock();
}

SHIM(void, stepped, jlong address) {
  gw_track *track = PTR(address);
  int64_t now = gw_clock_now(&track->clock);
  int64_t began = track->marked != 0 ? track->marked : now;
  track->marked = 0;
  gw_trace_lock();
  repeat(track, (record){.time = began, .kind = ENGINE, .value = now}, STEP_GAP);
  gw_trace_unlock();
}

SHIM(void, unsend, jlong address, jlong on, jint peer, jint tag) {
  gw_track *track = PTR(address);
  track->bytes = track->depth == 1 ? 0 : track->bytes;
  gw_trace_lock();
  count_message(PTR(on), peer, tag, 0, -1);
  gw_trace_unlock();
}

SHIM(void, note, jlong address, jint type, jint name, jlong time, jlong until) {
  gw_track *track = PTR(address);
  gw_trace_lock();
  if (type != PAUSE) {
    gw_totals_region(track, name, time, type == REGION_BEGIN);
  }
  add(track, (record){.time = time, .kind = (uint16_t)type, .name = name, .value = until});
  gw_trace_unlock();
}
