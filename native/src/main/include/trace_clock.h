/*
 * CLOCK_MONOTONIC, at less than half its price. Where the kernel itself trusts the time stamp
 * counter, that counter bridges the tenth of a millisecond after each true reading.
 */
#ifndef GANGWAY_TRACE_CLOCK_H
#define GANGWAY_TRACE_CLOCK_H

#include <stdint.h>

/* Puts what every record needs on one page, away from the large tables. */
#define GW_NEAR __attribute__((section(".data.gw_near")))

/* The last reading of the system's clock, from which the processor's counter goes on. */
typedef struct {
  uint64_t ticks;
  int64_t nanos;
} gw_clock;

/* Nanoseconds per tick times 2^32, or 0 while it is unknown. Racing threads store like values. */
extern uint64_t gw_clock_scale;

void gw_clock_start(int use_counter);

/* Takes a true reading. */
int64_t gw_clock_read(gw_clock *clock);

static inline int64_t gw_clock_now(gw_clock *clock) {
#ifdef __x86_64__
  enum { BRIDGED_TICKS = 1 << 18 };
  uint64_t scale = __atomic_load_n(&gw_clock_scale, __ATOMIC_RELAXED);
  uint64_t ticks = scale == 0 ? BRIDGED_TICKS : __builtin_ia32_rdtsc() - clock->ticks;
  if (__builtin_expect(ticks < BRIDGED_TICKS, 1)) {
    return clock->nanos + (int64_t)(ticks * scale >> 32U);
  }
#endif
  return gw_clock_read(clock);
}

#endif
