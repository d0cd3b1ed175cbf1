/*
 * MPI does not report partial progress. But an idle burst of polls takes a steady time, so whatever
 * a burst takes beyond that was spent on moving data.
 */
#define _GNU_SOURCE
#include "waits.h"

#include "profiler.h"

#include <sys/resource.h>
#include <time.h>

#define CHAPTER RequestCalls

enum {
  /* As in Poller.java. */
  BURST = 16,
  PATIENCE = 8,
  MOST_PATIENCE_NANOS = 2000000,
  /* As in Backoff.java. */
  SHORT_NANOS = 200000,
  SPIN_NANOS = 3000000,
  NAP_DIVISOR = 32,
  LONGEST_NAP_NANOS = 250000,
  BEHIND_ENGINE_NANOS = 25000,
  PEER_NAP_NANOS = 500000,
  LINGER_INTERVAL_NANOS = 8000000,
  /* By how much idle bursts differ. */
  JITTER_NANOS = 2000,
  /* What cold caches cost after a short sleep, and which part of a longer one they add to that. */
  COLD_NANOS = 8000,
  COLD_DIVISOR = 256,
  /* A burst after a nap follows a gap within these bounds. */
  LEAST_GAP_NANOS = 50000,
  MOST_GAP_NANOS = 1000000,
  STREAK = 2,
  /* The CPU time that losing the core and getting it back may cost. */
  PREEMPTION_NANOS = 20000,
  /* The quickest time creeps up, since polls get slower as the library makes connections. */
  CREEP_DIVISOR = 256,
};

/*
 * The quickest burst, and the latest's end and allowance. At MULTIPLE, polled collectives use these
 * outside the gate, which at worst misjudges one burst.
 */
static _Atomic int64_t quickest = INT32_MAX;
static _Atomic int64_t latest;
static _Atomic int64_t idle;

/*
 * Two ranks that both nap hand over one short piece for each nap, which the allowance for cold
 * caches would hide. So a wait also notes its quickest burst after a nap, and how many in a row
 * were much slower. The engine does not, since the program may really chill the caches between its
 * steps.
 */
static _Atomic int64_t rested = INT32_MAX;
static _Atomic int streak;

/* The work that ended a series of naps, until Java has heard of it. */
static int64_t untold;

/* The receive that never matches. Java asks for a burst on it before each series of naps. */
static MPI_Request standing;

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static int64_t nanos(clockid_t clock) {
  struct timespec time = {0};
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static int64_t preemptions(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}

/* Returns the nanoseconds beyond those of an idle burst, or the negated error code. */
static int64_t timed_burst(MPI_Request *request, int waits, int share_gate, int *done,
                           MPI_Status *status) {
  int64_t start = nanos(CLOCK_MONOTONIC);
  int polls = 0;
  do {
    int error =
        request == &standing ? PMPI_Test(request, done, status) : gw_test(request, 1, done, status);
    if (error != MPI_SUCCESS) {
      return -error;
    }
  } while (!*done && ++polls < BURST && !(share_gate && gw_gate_wanted()));
  int64_t gap = start - latest;
  latest = nanos(CLOCK_MONOTONIC);
  if (polls == BURST) {
    quickest = least(latest - start, quickest + quickest / CREEP_DIVISOR + 1);
  }
  idle = 2 * quickest + JITTER_NANOS + least(gap / 4, COLD_NANOS) + gap / COLD_DIVISOR;
  if (waits && polls == BURST && gap > LEAST_GAP_NANOS && gap < MOST_GAP_NANOS) {
    rested = least(latest - start, rested + rested / CREEP_DIVISOR + 1);
    int64_t usual = 2 * rested + JITTER_NANOS;
    idle = streak == STREAK ? least(idle, usual) : idle;
    streak = latest - start > usual ? (int)least(streak + 1, STREAK) : 0;
  }
  return latest - start > idle ? latest - start - idle : 0;
}

/* The same, less the time that this thread did not have the core. */
static int64_t burst(MPI_Request *request, int waits, int share_gate, int *done,
                     MPI_Status *status) {
  int64_t preempted = preemptions();
  int64_t cpu = nanos(CLOCK_THREAD_CPUTIME_ID);
  int64_t work = timed_burst(request, waits, share_gate, done, status);
  if (work <= 0) {
    return work;
  }
  /* With more ranks than cores, Open MPI gives the core away in every idle poll. */
  int64_t lost = (preemptions() - preempted) * PREEMPTION_NANOS;
  work = least(work, nanos(CLOCK_THREAD_CPUTIME_ID) - cpu - lost - idle);
  return work > 0 ? work : 0;
}

SHIM(jlong, burst, jlong handle, jboolean waits) {
  standing = REQUEST(handle);
  int done = 0;
  int64_t earlier = untold;
  untold = 0;
  return earlier > 0 ? earlier : burst(&standing, waits, 1, &done, MPI_STATUS_IGNORE);
}

/* As in Backoff.java. */
static int64_t in_step(int64_t nap, int64_t now) {
  int64_t period = nap < LONGEST_NAP_NANOS ? LONGEST_NAP_NANOS / 2 : LONGEST_NAP_NANOS;
  return period - (now - BEHIND_ENGINE_NANOS) % period;
}

int gw_doze(void) {
  gw_rest(in_step(LONGEST_NAP_NANOS, nanos(CLOCK_MONOTONIC)));
  int done = 0;
  /* The cheaper burst will do while the naps find nothing. */
  if (streak < STREAK && timed_burst(&standing, 1, 1, &done, MPI_STATUS_IGNORE) == 0) {
    return 1;
  }
  untold = burst(&standing, 1, 1, &done, MPI_STATUS_IGNORE);
  return untold == 0;
}

int gw_wait(MPI_Request *request, int polls, int share_gate, MPI_Status *status) {
  int64_t since = nanos(CLOCK_MONOTONIC);
  int64_t now = since;
  int64_t moving_until = since;
  int64_t lingered = since - LINGER_INTERVAL_NANOS;
  int done = 0;
  int error = MPI_SUCCESS;
  /* After an error that leaves the request running, the library may still use its memory. */
  while (!done && (error == MPI_SUCCESS || *request != MPI_REQUEST_NULL)) {
    int64_t waited = now - since;
    int spins = waited < SPIN_NANOS || now < moving_until || now < lingered + PEER_NAP_NANOS;
    int64_t nap = spins ? 0 : in_step(waited / NAP_DIVISOR, now);
    if (share_gate) {
      gw_gate_pass(nap);
    } else if (!spins || polls <= GW_FEW_POLLS) {
      gw_rest(nap);
    }
    int64_t work = 0;
    if (waited < SHORT_NANOS) {
      int left = polls;
      do {
        error = gw_test(request, left, &done, status);
      } while (error == MPI_SUCCESS && !done && --left > 0 && !gw_gate_wanted());
    } else {
      work = burst(request, 1, share_gate, &done, status);
      error = work < 0 ? (int)-work : MPI_SUCCESS;
    }
    now = nanos(CLOCK_MONOTONIC);
    if (work > 0) {
      int64_t left = moving_until > now ? moving_until - now : 0;
      moving_until = now + least(left + PATIENCE * work, MOST_PATIENCE_NANOS);
      lingered = now - lingered >= LINGER_INTERVAL_NANOS ? now : lingered;
    }
  }
  return error;
}

int gw_await(int error, MPI_Request *request) {
  if (error != MPI_SUCCESS) {
    return error;
  }
  /* A rank that needs nothing from the others keeps its core. */
  int done = 0;
  error = gw_test(request, GW_FEW_POLLS, &done, MPI_STATUS_IGNORE);
  return done || *request == MPI_REQUEST_NULL
             ? error
             : gw_wait(request, GW_FEW_POLLS, 0, MPI_STATUS_IGNORE);
}
