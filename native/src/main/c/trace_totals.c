/* A trace's totals by function and site, and by region. They lie in the file, and never wrap. */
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
} total;

_Static_assert(sizeof(total) == 64, "the trace format's totals have 64 bytes");

enum { OTHER_THREADS = 1, REGION = 2, INSIDE = 4, DOUBTFUL = 8 };

/* The rows that every file has. The first two take what finds no room. */
enum { OTHER_CALLS, OTHER_REGIONS, MAIN_INSIDE, ANY_INSIDE, FIXED_ROWS };

enum { MOST_ROWS = 4096, SLOTS = 2 * MOST_ROWS, CALL_NANOS = 20000, BYTE_NANOS = 10 };

static gw_header *header;
static total *rows;
static int counting;
static int64_t regions;
static uint16_t slots[SLOTS];

void gw_totals_start(gw_header *file) {
  header = file;
  rows = (total *)((char *)file + file->totals.offset);
  rows[OTHER_REGIONS].flags = REGION;
  rows[MAIN_INSIDE].flags = INSIDE;
  rows[ANY_INSIDE].flags = INSIDE | OTHER_THREADS;
  file->totals.count = FIXED_ROWS;
  counting = 1;
}

void gw_totals_stop(int64_t now) {
  header->totals_end = now;
  counting = 0;
}

/* Returns the row, which is added if the table has fewer than `limit`. Otherwise it is 0. */
static int32_t find(int32_t name, int32_t site, uint32_t flags, int64_t limit) {
  uint64_t slot = gw_mix(flags, gw_pair(name, site)) % SLOTS;
  for (; slots[slot] != 0; slot = (slot + 1) % SLOTS) {
    const total *row = &rows[slots[slot]];
    if (row->name == name && row->site == site && (row->flags & ~(uint32_t)DOUBTFUL) == flags) {
      return slots[slot];
    }
  }
  int64_t count = header->totals.count;
  if (count >= limit || count >= MOST_ROWS) {
    return 0;
  }
  rows[count] = (total){.name = name, .site = site, .flags = flags};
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

int32_t gw_totals_site(int32_t row) { return rows[row].site; }

/* Stretches that overlap, on one thread or on several, count once. */
static void open_stretch(total *row, int64_t now) {
  if (row->open == 0) {
    row->since = gw_later(row->since, now);
  }
  row->open++;
}

static int close_stretch(total *row, int64_t now) {
  if (row->open == 0 || --row->open > 0) {
    return 0;
  }
  row->nanos += gw_later(0, now - row->since);
  row->since = gw_later(row->since, now);
  return 1;
}

void gw_totals_enter(const gw_track *track, int64_t now) {
  if (counting) {
    open_stretch(&rows[ANY_INSIDE], now);
    if (track->thread == 1) {
      open_stretch(&rows[MAIN_INSIDE], now);
    }
  }
}

void gw_totals_leave(const gw_track *track, int64_t now) {
  if (counting) {
    close_stretch(&rows[ANY_INSIDE], now);
    if (track->thread == 1) {
      close_stretch(&rows[MAIN_INSIDE], now);
    }
  }
}

void gw_totals_count(const gw_track *track, int32_t row, int64_t nanos, int fruitless) {
  if (counting) {
    total *sum = &rows[row];
    sum->calls++;
    sum->nanos += nanos;
    sum->bytes += track->bytes;
    sum->moved += track->moved;
    sum->excess += fruitless ? nanos : gw_later(0, nanos - CALL_NANOS - BYTE_NANOS * track->moved);
  }
}

void gw_totals_received(int32_t row, int64_t bytes) { rows[row].bytes += counting ? bytes : 0; }

void gw_totals_inferred(int32_t row) { rows[row].inferred += counting; }

void gw_totals_doubt(int32_t row) { rows[row].flags |= DOUBTFUL; }

void gw_totals_region(const gw_track *track, int32_t name, int64_t now, int begins) {
  if (!counting) {
    return;
  }
  /* Names may be endless, such as one for each step, so regions get a quarter of the table. */
  int64_t before = header->totals.count;
  int64_t limit = begins && regions < header->totals.capacity / 4 ? room_for_details() : 0;
  int32_t found = name == 0 ? 0 : find(name, 0, REGION | threads_of(track), limit);
  regions += header->totals.count - before;
  total *row = &rows[found != 0 ? found : OTHER_REGIONS];
  const total *mpi = &rows[track->thread == 1 || found == 0 ? MAIN_INSIDE : ANY_INSIDE];
  int64_t inside = mpi->nanos + (mpi->open > 0 ? gw_later(0, now - mpi->since) : 0);
  if (begins) {
    row->calls++;
    row->inside_before = row->open == 0 ? inside : row->inside_before;
    open_stretch(row, now);
  } else if (close_stretch(row, now)) {
    row->inside += gw_later(0, inside - row->inside_before);
  }
}
