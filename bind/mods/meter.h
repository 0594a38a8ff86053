/* Measures the time of calls into a mod. Reading the clock twice would add a sixth to a short call,
   so while a mod's calls are short, a random one is timed and stands for those that were not. */
#ifndef ALBEDO_BIND_MODS_METER_H
#define ALBEDO_BIND_MODS_METER_H

#include "reflect/os/thread.h"

enum { SHORT_CALL = 8000, LONGEST_GAP = 64, CALLS_TIMED_FIRST = 100 };

/* A zeroed meter is ready. Times are in nanoseconds. */
typedef struct meter {
  uint32_t to_skip, skipped; /* before the next timed call, and since the last */
  uint32_t timed, random;
  uint64_t mean; /* of recent calls */
} meter;

typedef struct timing {
  uint64_t start;  /* 0 if the call is not timed */
  uint64_t nested; /* the time of the calls into mods within it */
  uint32_t weight; /* how many calls it stands for */
} timing;

/* A call within a timed one is always timed, so that the outer mod does not pay for it. */
static inline timing alb_start_timing(meter *self, const timing *outer) {
  if (!self->to_skip) return (timing){alb_nanoseconds(), 0, self->skipped + 1};
  self->to_skip--;
  return (timing){outer && outer->start ? alb_nanoseconds() : 0, 0, 0};
}

/* Gives the seconds to add to the mod's total. Call it only for a call that is timed. */
static inline double alb_end_timing(meter *self, const timing *call, timing *outer) {
  uint64_t whole = alb_nanoseconds() - call->start, own = whole - call->nested;
  if (outer) outer->nested += whole;
  if (!call->weight) return 0;
  self->mean = self->mean - self->mean / 16 + own / 16;
  self->timed += self->timed < CALLS_TIMED_FIRST;
  self->random = self->random * 1664525 + 1013904223;
  bool times_all = self->timed < CALLS_TIMED_FIRST || self->mean >= SHORT_CALL;
  self->to_skip = self->skipped = times_all ? 0 : (self->random >> 16) % LONGEST_GAP;
  return (double)own * call->weight / 1e9;
}

#endif
