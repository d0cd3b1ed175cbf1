/* The shim's side of the gate (Gate.java), which lets one thread at a time into MPI. */
#ifndef GANGWAY_GATE_H
#define GANGWAY_GATE_H

#include "gangway.h"

typedef struct {
  /* The holder's id, or 0. It counts only during a call that may lend the gate. */
  int32_t holder;
  /* Not 0 while another thread waits for the gate. */
  int32_t wanted;
} gw_gate_words;

extern gw_gate_words *gw_gate __attribute__((visibility("hidden")));

static inline int gw_gate_wanted(void) {
  return __atomic_load_n(&gw_gate->wanted, __ATOMIC_RELAXED) != 0;
}

/* Sleeps for less than a second, or only offers the core to others if the time is 0. */
void gw_rest(int64_t nanos);

/* Gives up the gate, rests, lets a waiting thread through, and takes the gate again. */
void gw_gate_pass(int64_t nanos);

#endif
