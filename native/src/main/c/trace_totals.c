/* Finds and adds the rows of a trace's totals, and counts its regions. */
#include "trace_totals.h"

enum { OTHER_THREADS = 1, REGION = 2, INSIDE = 4, DOUBTFUL = 8 };

enum { MOST_ROWS = 4096, SLOTS = 2 * MOST_ROWS };

gw_total *gw_rows GW_NEAR;
int gw_counting GW_NEAR;

static gw_header *header;
static int64_t regions;
static uint16_t slots[SLOTS];

void gw_totals_start(gw_header *file) {
  header = file;
  gw_rows = (gw_total *)((char *)file + file->totals.offset);
  gw_rows[GW_OTHER_REGIONS].flags = REGION;
  gw_rows[GW_MAIN_INSIDE].flags = INSIDE;
  gw_rows[GW_ANY_INSIDE].flags = INSIDE | OTHER_THREADS;
  file->totals.count = GW_FIXED_ROWS;
  gw_counting = 1;
}

void gw_totals_stop(int64_t now) {
  header->totals_end = now;
  gw_counting = 0;
}

/* Returns the row, which is added if the table has fewer than `limit`. Otherwise it is 0. */
static int32_t find(int32_t name, int32_t site, uint32_t flags, int64_t limit) {
  uint64_t slot = gw_mix(flags, gw_pair(name, site)) % SLOTS;
  for (; slots[slot] != 0; slot = (slot + 1) % SLOTS) {
    const gw_total *row = &gw_rows[slots[slot]];
    if (row->name == name && row->site == site && (row->flags & ~(uint32_t)DOUBTFUL) == flags) {
      return slots[slot];
    }
  }
  int64_t count = header->totals.count;
  if (count >= limit || count >= MOST_ROWS) {
    return 0;
  }
  gw_rows[count] = (gw_total){.name = name, .site = site, .flags = flags};
  __atomic_store_n(&header->totals.count, count + 1, __ATOMIC_RELEASE);
  slots[slot] = (uint16_t)count;
  return (int32_t)count;
}

static uint32_t threads_of(const gw_track *track) { return track->thread == 1 ? 0 : OTHER_THREADS; }

/* The last quarter of the table is kept for functions without their sites. */
static int64_t room_for_details(void) { return header->totals.capacity / 4 * 3; }

int32_t gw_totals_row(const gw_track *track, int32_t site) {
  int32_t row = find(track->name, site, threads_of(track), room_for_details());
  return row != 0 ? row : find(track->name, 0, threads_of(track), header->totals.capacity);
}

void gw_totals_doubt(int32_t row) { gw_rows[row].flags |= DOUBTFUL; }

void gw_totals_region(const gw_track *track, int32_t name, int64_t now, int begins) {
  if (!gw_counting) {
    return;
  }
  /* Names may be endless, such as one for each step, so regions get a quarter of the table. */
  int64_t before = header->totals.count;
  int64_t limit = begins && regions < header->totals.capacity / 4 ? room_for_details() : 0;
  int32_t found = name == 0 ? 0 : find(name, 0, REGION | threads_of(track), limit);
  regions += header->totals.count - before;
  gw_total *row = &gw_rows[found != 0 ? found : GW_OTHER_REGIONS];
  const gw_total *mpi = &gw_rows[track->thread == 1 || found == 0 ? GW_MAIN_INSIDE : GW_ANY_INSIDE];
  int64_t inside = mpi->nanos + (mpi->open > 0 ? gw_later(0, now - mpi->since) : 0);
  if (begins) {
    row->calls++;
    row->inside_before = row->open == 0 ? inside : row->inside_before;
    gw_open_stretch(row, now);
  } else if (gw_close_stretch(row, now)) {
    row->inside += gw_later(0, inside - row->inside_before);
  }
}
