/* Ties the time stamp counter to CLOCK_MONOTONIC. */
#include "trace_clock.h"

#include <time.h>

uint64_t gw_clock_scale GW_NEAR;

static int64_t system_nanos(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

#ifdef __x86_64__

enum {
  /* A true reading that took longer was interrupted, and cannot be placed on the counter. */
  READING_TICKS = 500,
  CALIBRATION_NANOS = 2000000,
};

static int counter_is_usable;
static gw_clock first;

static int64_t read_both(gw_clock *clock) {
  uint64_t before = __builtin_ia32_rdtsc();
  int64_t nanos = system_nanos();
  uint64_t took = __builtin_ia32_rdtsc() - before;
  *clock = took < READING_TICKS ? (gw_clock){before + took / 2, nanos} : (gw_clock){0, 0};
  return nanos;
}

void gw_clock_start(int use_counter) {
  for (int attempt = 0; use_counter && attempt < 100 && first.ticks == 0; attempt++) {
    read_both(&first);
  }
  counter_is_usable = first.ticks != 0;
}

int64_t gw_clock_read(gw_clock *clock) {
  if (!counter_is_usable) {
    return system_nanos();
  }
  uint64_t known = __atomic_load_n(&gw_clock_scale, __ATOMIC_RELAXED);
  int64_t nanos = read_both(clock);
  if (known == 0 && clock->ticks > first.ticks && nanos - first.nanos > CALIBRATION_NANOS) {
    double rate = (double)(nanos - first.nanos) / (double)(clock->ticks - first.ticks);
    __atomic_store_n(&gw_clock_scale, (uint64_t)(rate * 0x1p32), __ATOMIC_RELAXED);
  }
  return nanos;
}

#else

void gw_clock_start(__attribute__((unused)) int use_counter) {}

int64_t gw_clock_read(__attribute__((unused)) gw_clock *clock) { return system_nanos(); }

#endif
