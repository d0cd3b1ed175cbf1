#include "gate.h"

#include <sched.h>

#define CHAPTER JobCalls

/* Bounds the courtesy, so that a stream of other threads cannot starve this one. */
enum { COURTEOUS_YIELDS = 1000 };

gw_gate_words *gw_gate;

SHIM(void, shareGate, jlong words) { gw_gate = PTR(words); }

void gw_gate_pass(void) {
  int32_t self = __atomic_load_n(&gw_gate->holder, __ATOMIC_RELAXED);
  __atomic_store_n(&gw_gate->holder, 0, __ATOMIC_RELEASE);
  for (int64_t yields = 0;; yields++) {
    sched_yield();
    int32_t nobody = 0;
    if ((!gw_gate_wanted() || yields > COURTEOUS_YIELDS) &&
        __atomic_compare_exchange_n(&gw_gate->holder, &nobody, self, 0, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED)) {
      return;
    }
  }
}
