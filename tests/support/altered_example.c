/* The example plug-in with faults of a known size, for the gate's tests and for scripts/measure-gate. Each is a macro:
 *
 *   CLAIMS_EXACT        claims exact sight
 *   MISS_PERCENT        drops this share of what it sees; a higher share drops the same percepts and more
 *   XRAY_M              sees through walls this near
 *   SIXTH_SENSE_M       sees all round it this near
 *   DEAF                hears nothing
 *   SIGHT_SLEEP_MS      sleeps on every tick of sight, and HEARING_SLEEP_MS on every tick of hearing
 *   STALL_MS            sleeps in sight on tick STALL_TICK
 *   SLOWER_PERCENT      takes this much longer on every tick
 *   STALL_PERCENT       takes as much longer in all, on one tick in 60
 */

#include <time.h>

#define sensebench_plugin example_plugin
#include "../../fixtures/plugin/example.c"
#undef sensebench_plugin

#ifndef CLAIMS_EXACT
#define CLAIMS_EXACT 0
#endif
#ifndef MISS_PERCENT
#define MISS_PERCENT 0
#endif
#ifndef XRAY_M
#define XRAY_M 0
#endif
#ifndef SIXTH_SENSE_M
#define SIXTH_SENSE_M 0
#endif
#ifndef DEAF
#define DEAF 0
#endif
#ifndef SIGHT_SLEEP_MS
#define SIGHT_SLEEP_MS 0
#endif
#ifndef HEARING_SLEEP_MS
#define HEARING_SLEEP_MS 0
#endif
#ifndef STALL_MS
#define STALL_MS 0
#endif
#ifndef STALL_TICK
#define STALL_TICK 40
#endif
#ifndef SLOWER_PERCENT
#define SLOWER_PERCENT 0
#endif
#ifndef STALL_PERCENT
#define STALL_PERCENT 0
#endif

static double now_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void sleep_ms(long ms) {
  if (ms > 0) nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

static int is_dropped(uint32_t tick, uint32_t observer, uint32_t target) {
  uint64_t lot = ((uint64_t)observer << 40 | (uint64_t)target << 20 | tick) * 0x9E3779B97F4A7C15U;
  lot = (lot ^ lot >> 32) * 0x9E3779B97F4A7C15U;
  return (int)((lot >> 32) % 100) < MISS_PERCENT;
}

static uint32_t altered_look(SbHost* host, const SbAgent* observer, const SbAgent* target) {
  const SbVec3 offset = minus(target->feet, observer->feet);
  const int ahead = dot(offset, observer->gaze) > 0;
  const uint32_t grade = look(host, observer, target);
  return grade == SB_GRADE_NONE && length(offset) < (ahead ? XRAY_M : SIXTH_SENSE_M) ? SB_GRADE_ALERT : grade;
}

static void see(SbHost* host, const SbFrame* frame, const uint32_t* due, uint32_t due_count) {
  for (uint32_t i = 0; i < due_count; ++i) {
    const SbAgent* observer = &frame->observers[due[i]];
    for (const SbAgent* target = frame->targets; target != frame->targets + frame->target_count; ++target) {
      const uint32_t grade = altered_look(host, observer, target);
      if (grade != SB_GRADE_NONE && !is_dropped(frame->tick, observer->id, target->id))
        host->report(host, observer->id, target->id, grade);
    }
  }
}

static void altered_sense(void* state, SbHost* host, const SbFrame* frame, const uint32_t* due, uint32_t due_count) {
  static double warm_ticks_s = 0; /* Each pass has a process of its own. */
  const double start_s = now_s();
  if (host->sense == SB_SIGHT) {
    see(host, frame, due, due_count);
    sleep_ms(SIGHT_SLEEP_MS + (frame->tick == STALL_TICK ? STALL_MS : 0));
  } else {
    if (!DEAF) sense(state, host, frame, due, due_count);
    sleep_ms(HEARING_SLEEP_MS);
  }
  const double own_s = now_s() - start_s;
  if (frame->tick > 0) warm_ticks_s += own_s;
  double extra_s = own_s * SLOWER_PERCENT / 100;
  if (frame->tick % 60 == 40) extra_s += warm_ticks_s / frame->tick * 60 * STALL_PERCENT / 100;
  while (now_s() < start_s + own_s + extra_s) {
  }
}

SB_EXPORT const SbPlugin* sensebench_plugin(void) {
  static SbPlugin plugin;
  plugin = *example_plugin();
  plugin.exact = CLAIMS_EXACT ? SB_SIGHT : 0;
  plugin.sense = altered_sense;
  return &plugin;
}
