/*
 * Tells which line of the program made a call. A look at the stack takes microseconds, so most
 * calls of a fast loop get the line of the last call that was like them: the same function,
 * arguments and depth of the stack, after a call from the same line.
 */
#include "trace_totals.h"

typedef struct {
  uint32_t key;
  /* The time outside MPI before the last such call. */
  uint32_t gap;
  uint16_t row;
  uint8_t looks;
  /* Whether such calls have come from several lines, and whether one has gone by the guess. */
  uint8_t ambiguous;
  uint8_t used;
} guess;

enum {
  GUESSES = 2048,
  LOOKS_BEFORE_TRUST = 3,
  /* Routine checks take this part of the time, and so do looks at calls that are in doubt. */
  TIME_PER_LOOK = 500,
  /* More is the price of naming a new site, or a time slice that went to another thread. */
  DEAREST_LOOK_NANOS = 20000,
};

/* Looks at calls in doubt can be paid in advance, with the share of this much time. */
static const int64_t ADVANCE_NANOS = 10000000000L;

/* Arguments may never repeat, as when the tag counts the steps. The second table leaves them out.
 */
static guess by_arguments[GUESSES];
static guess by_place[GUESSES];

/* A call that takes this long, or follows so long a stretch outside MPI, pays for its look. */
static int64_t slow_nanos GW_NEAR;
static int64_t next_check GW_NEAR;
static int64_t paid_until GW_NEAR;

void gw_lines_start(int64_t slow) { slow_nanos = slow; }

static uint32_t key_of(uint64_t hash) { return (uint32_t)(hash >> 32U) | 1U; }

static void learn(guess *entry, uint64_t hash, int32_t row, int by_chance) {
  if (entry->key != key_of(hash)) {
    *entry = (guess){.key = key_of(hash), .row = (uint16_t)row};
  }
  if (entry->row != row) {
    if (entry->used && by_chance) {
      gw_totals_doubt(entry->row);
      gw_totals_doubt(row);
    }
    entry->ambiguous = 1;
    entry->row = (uint16_t)row;
  }
  entry->looks += entry->looks < LOOKS_BEFORE_TRUST;
}

static int32_t follow(guess *entry) {
  entry->used = 1;
  gw_totals_inferred(entry->row);
  if (entry->ambiguous) {
    gw_totals_doubt(entry->row);
  }
  return entry->row;
}

static int32_t look(JNIEnv *env, gw_track *track, int64_t now, int64_t *until, int in_doubt) {
  gw_trace_unlock();
  int32_t site = gw_site(env, NULL);
  *until = gw_clock_now(&track->clock);
  gw_trace_lock();
  int64_t took = *until - now < DEAREST_LOOK_NANOS ? *until - now : DEAREST_LOOK_NANOS;
  if (in_doubt) {
    paid_until = gw_later(paid_until, now) + took * TIME_PER_LOOK;
  } else {
    next_check = now + took * TIME_PER_LOOK;
  }
  return gw_totals_row(track, site);
}

int32_t gw_row_of_call(JNIEnv *env, gw_track *track, int64_t now, int64_t *looked_until) {
  uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
  uint64_t place = gw_mix(gw_mix(0, depth + track->thread), gw_pair(track->name, track->last_row));
  uint64_t call = gw_mix(place, track->arguments);
  guess *exact = &by_arguments[call % GUESSES];
  guess *rough = &by_place[place % GUESSES];
  int known = exact->key == key_of(call);
  int slow = track->gap >= slow_nanos || now - track->since >= slow_nanos;
  /* A program that leaves a loop for another line breaks its rhythm, if only to link that line. */
  int out_of_step = known && track->gap > 8 * (int64_t)exact->gap + 500;
  int in_doubt = !known || out_of_step || exact->ambiguous || exact->looks < LOOKS_BEFORE_TRUST;
  in_doubt = in_doubt && !slow && paid_until - now < ADVANCE_NANOS;
  if (slow || in_doubt || now >= next_check || (!known && rough->key != key_of(place))) {
    track->last_row = look(env, track, now, looked_until, in_doubt);
    learn(exact, call, track->last_row, !out_of_step);
    learn(rough, place, track->last_row, !known);
    known = 1;
  } else {
    track->last_row = follow(known ? exact : rough);
  }
  if (known) {
    exact->gap = slow ? exact->gap : (uint32_t)track->gap;
  }
  return track->last_row;
}
