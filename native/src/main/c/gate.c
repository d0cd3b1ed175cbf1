#include "gate.h"

#include <sched.h>
#include <time.h>

#define CHAPTER JobCalls

/* Bounds the courtesy, so that a stream of other threads cannot starve this one. */
enum { COURTEOUS_YIELDS = 1000 };

/* The sleep between tries at a gate that is held for long. */
enum { RETRY_NANOS = 200000 };

gw_gate_words *gw_gate;

SHIM(void, shareGate, jlong words) { gw_gate = PTR(words); }

void gw_rest(int64_t nanos) {
  if (nanos == 0) {
    sched_yield();
  } else {
    nanosleep(&(struct timespec){.tv_nsec = nanos}, NULL);
  }
}

void gw_gate_pass(int64_t nanos) {
  int32_t self = __atomic_load_n(&gw_gate->holder, __ATOMIC_RELAXED);
  __atomic_store_n(&gw_gate->holder, 0, __ATOMIC_RELEASE);
  gw_rest(nanos);
  for (int64_t yields = 0;; yields++) {
    int32_t nobody = 0;
    if ((!gw_gate_wanted() || yields > COURTEOUS_YIELDS) &&
        __atomic_compare_exchange_n(&gw_gate->holder, &nobody, self, 0, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED)) {
      return;
    }
    gw_rest(yields > COURTEOUS_YIELDS ? RETRY_NANOS : 0);
  }
}
