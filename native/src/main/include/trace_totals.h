/*
 * A trace's totals by function and site, and by region. They lie in the file, and never wrap. What
 * every call needs is inline, and the rest is in trace_totals.c. All of it needs the lock.
 */
#ifndef GANGWAY_TRACE_TOTALS_H
#define GANGWAY_TRACE_TOTALS_H

#include "recording.h"

typedef struct {
  int32_t name;
  int32_t site;
  uint32_t flags;
  /* How many stretches are open, of a region or of the time inside MPI. */
  int32_t open;
  int64_t calls;
  int64_t nanos;
  union {
    struct {
      int64_t bytes;
      int64_t moved;
      int64_t excess;
      int64_t inferred;
    };
    struct {
      int64_t since;
      int64_t inside;
      int64_t inside_before;
    };
  };
} gw_total;

_Static_assert(sizeof(gw_total) == 64, "the trace format's totals have 64 bytes");

/* The rows that every file has. The first two take what finds no room. */
enum { GW_OTHER_CALLS, GW_OTHER_REGIONS, GW_MAIN_INSIDE, GW_ANY_INSIDE, GW_FIXED_ROWS };

extern gw_total *gw_rows;
extern int gw_counting;

void gw_totals_start(gw_header *header);
void gw_totals_stop(int64_t now);
int32_t gw_totals_row(const gw_track *track, int32_t site);
void gw_totals_doubt(int32_t row);
void gw_totals_region(const gw_track *track, int32_t name, int64_t now, int begins);

/* Stretches that overlap, on one thread or on several, count once. */
static inline void gw_open_stretch(gw_total *row, int64_t now) {
  if (row->open == 0) {
    row->since = gw_later(row->since, now);
  }
  row->open++;
}

static inline int gw_close_stretch(gw_total *row, int64_t now) {
  if (row->open == 0 || --row->open > 0) {
    return 0;
  }
  row->nanos += gw_later(0, now - row->since);
  row->since = gw_later(row->since, now);
  return 1;
}

static inline void gw_totals_enter(const gw_track *track, int64_t now) {
  if (gw_counting) {
    gw_open_stretch(&gw_rows[GW_ANY_INSIDE], now);
    if (track->thread == 1) {
      gw_open_stretch(&gw_rows[GW_MAIN_INSIDE], now);
    }
  }
}

static inline void gw_totals_leave(const gw_track *track, int64_t now) {
  if (gw_counting) {
    gw_close_stretch(&gw_rows[GW_ANY_INSIDE], now);
    if (track->thread == 1) {
      gw_close_stretch(&gw_rows[GW_MAIN_INSIDE], now);
    }
  }
}

static inline void gw_totals_count(const gw_track *track, int32_t row, int64_t nanos,
                                   int fruitless) {
  enum { CALL_NANOS = 20000, BYTE_NANOS = 10 };
  if (gw_counting) {
    gw_total *sum = &gw_rows[row];
    sum->calls++;
    sum->nanos += nanos;
    sum->bytes += track->bytes;
    sum->moved += track->moved;
    sum->excess += fruitless ? nanos : gw_later(0, nanos - CALL_NANOS - BYTE_NANOS * track->moved);
  }
}

static inline void gw_totals_received(int32_t row, int64_t bytes) {
  gw_rows[row].bytes += gw_counting ? bytes : 0;
}

static inline void gw_totals_inferred(int32_t row) { gw_rows[row].inferred += gw_counting; }

#endif
