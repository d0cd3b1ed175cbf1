/*
 * What the files that write a trace share. docs/trace-format.md describes the layouts. Recording is
 * in C because the JIT compiler would otherwise compile it again into every call of the API, which
 * took longer than all of a short job's calls together.
 */
#ifndef GANGWAY_RECORDING_H
#define GANGWAY_RECORDING_H

#include "gangway.h"
#include "trace_clock.h"

typedef struct {
  int64_t offset;
  int64_t capacity;
  int64_t count;
  int64_t unused[5];
} gw_area;

typedef struct {
  int64_t identity[5];
  int64_t anchor;
  int64_t sampler[2];
  int64_t totals_begin;
  int64_t totals_end;
  int64_t unused[6];
  gw_area definitions;
  gw_area calls;
  gw_area samples;
  gw_area peruse;
  gw_area totals;
} gw_header;

_Static_assert(offsetof(gw_header, totals) == 384, "the trace format places the totals' entry");

/* One thread's state, in memory that Java owns. Java sets `thread`, and samples the next two. */
typedef struct {
  int32_t thread;
  int32_t depth;
  /* When the thread last entered or left MPI. */
  int64_t since;
  gw_clock clock;
  /* When a start or a step began, and when a test or probe did. */
  int64_t marked;
  int64_t tested;
  int64_t completed;
  int64_t records_at_completion;
  /* The test in progress, which becomes a call only if it completes something. */
  int32_t test;
  /* The outermost open call: what it is, what it counts, and what it may have to move. */
  int32_t name;
  int64_t bytes;
  int64_t moved;
  uint64_t arguments;
  /* How long the thread was outside MPI before that call, and the row of the call before. */
  int64_t gap;
  int32_t last_row;
} gw_track;

_Static_assert(sizeof(gw_track) <= 128, "Track.java allocates this much");

/* trace.c: the lock on the call ring and the totals. */
void gw_trace_lock(void);
void gw_trace_unlock(void);

/* trace_stacks.c: the site of a thread, or of the calling one for NULL. Do not hold the lock. */
int32_t gw_site(JNIEnv *env, jobject thread);

/* trace_lines.c. It needs the lock, and gives it up to look at the stack. */
void gw_lines_start(int64_t slow);
int32_t gw_row_of_call(JNIEnv *env, gw_track *track, int64_t now, int64_t *looked_until);

static inline uint64_t gw_mix(uint64_t hash, uint64_t value) {
  uint64_t product = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return product ^ product >> 32U;
}

static inline uint64_t gw_pair(int32_t first, int32_t second) {
  return (uint64_t)(uint32_t)first << 32U | (uint32_t)second;
}

static inline int64_t gw_later(int64_t first, int64_t second) {
  return first > second ? first : second;
}

#endif
