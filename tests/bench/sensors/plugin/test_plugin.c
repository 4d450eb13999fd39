/* A sight plug-in that does what its option `act` says: shows what it was given, or goes wrong in some way.
 * Faults that come before any option are chosen by the variable TEST_PLUGIN. */

#include <math.h>
#include <sensebench_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is(const char* text, const char* wanted) { return text != NULL && strcmp(text, wanted) == 0; }
static int acts(SbHost* host, const char* act) { return is(host->option(host, "act"), act); }

static void show_world(SbHost* host) {
  const SbLevel* level = host->world->level;
  const SbNavMesh* navmesh = host->world->navmesh;
  printf("note %s, %u threads\n", host->option(host, "Note"), host->thread_count);
  printf("%u triangles, %u doors, %u polygon of %u edges\n", level->triangle_count, level->door_count,
         navmesh->polygon_count, navmesh->polygons[0].edge_count);
}

/* Rays along the x axis, which meet a wall at x = 12. */
static void show_queries(SbHost* host, const SbFrame* frame) {
  const SbAgent* guard = &frame->observers[0];
  const SbSegment segments[2] = {{{0, 1, 0}, {8, 1, 0}}, {{0, 1, 0}, {16, 1, 0}}};
  uint8_t blocked[2];
  host->blocked_many(host, guard->kind, segments, 2, blocked);
  const SbHit miss = host->first_hit(host, guard->kind, segments[0].from, segments[0].to);
  const SbHit hit = host->first_hit(host, SB_SOUND_RAYS, segments[1].from, segments[1].to);
  const SbLevel* level = host->world->level;
  const SbVec3 corner = level->vertices[level->triangles[hit.triangle].corners[0]];
  const SbWalk walk = host->detour_walk(host, guard->anchor, frame->targets[0].anchor);
  printf("tick %u at %.2f s: blocked %d %d, hits %.2f %.2f at x = %.1f, walk %.1f\n", frame->tick, frame->time_s,
         blocked[0], blocked[1], (double)miss.fraction, (double)hit.fraction, (double)corner.x, (double)walk.length_m);
}

/* With note=fork: a child, and a grandchild in a session of its own. Both hold every open file, and sleep. */
static void leave_processes(void) {
#ifndef _WIN32
  if (fork() != 0) return;
  if (fork() == 0) setsid();
  sleep(100);
  _exit(0);
#endif
}

static void* create(SbHost* host) {
  if (acts(host, "show")) show_world(host);
  if (is(host->option(host, "note"), "fork")) leave_processes();
  if (acts(host, "crash-early")) abort();
  if (acts(host, "give-up")) host->fail(host, "no licence");
  return host;
}

static void begin_tick(void* state, SbHost* host, const SbFrame* frame) {
  (void)state;
  if (acts(host, "show")) show_queries(host, frame);
  if (acts(host, "report-early")) host->report(host, 0, 1, SB_GRADE_ALERT);
}

static void go_wrong(SbHost* host, const SbAgent* observer, uint32_t target) {
  if (acts(host, "crash")) abort();
  if (acts(host, "trap")) __builtin_trap();
  if (acts(host, "exit")) exit(0);
  if (acts(host, "hang")) puts("hanging");
  while (acts(host, "hang")) sleep(1);
  if (acts(host, "bad-observer")) host->report(host, 4000000000U, target, SB_GRADE_ALERT);
  if (acts(host, "bad-target")) host->report(host, observer->id, 77, SB_GRADE_ALERT);
  if (acts(host, "swap")) host->report(host, target, observer->id, SB_GRADE_ALERT);
  if (acts(host, "bad-grade")) host->report(host, observer->id, target + 1, 258);
  if (acts(host, "twice")) host->report(host, observer->id, target, SB_GRADE_ALERT);
  if (acts(host, "bad-kind")) host->blocked(host, 99, observer->eye, observer->feet);
  if (acts(host, "bad-point")) host->blocked(host, 0, observer->eye, (SbVec3){NAN, 0, 0});
  if (acts(host, "bad-anchor")) host->detour_walk(host, observer->anchor, (SbAnchor){.polygon = 99});
}

/* It sees the first target, and with act=x-ray the second too. */
static void sense(void* state, SbHost* host, const SbFrame* frame, const uint32_t* due, uint32_t due_count) {
  (void)state;
  SbHost* last = host->hosts[host->thread_count - 1];
  for (uint32_t i = 0; i < due_count; ++i) {
    const SbAgent* observer = &frame->observers[due[i]];
    last->work.pairs_tested += 7;
    last->report(last, observer->id, frame->targets[0].id, SB_GRADE_ALERT);
    last->report(last, observer->id, frame->targets[1].id, acts(host, "x-ray") ? SB_GRADE_ALERT : SB_GRADE_NONE);
    if (frame->tick == 2) go_wrong(host, observer, frame->targets[0].id);
  }
  if (acts(host, "dawdle")) usleep(20000);
}

static uint64_t memory_bytes(void* state) {
  (void)state;
  return 1234;
}

static void destroy(void* state) {
  if (acts(state, "crash-late")) abort();
}

const SbPlugin* sensebench_plugin(void) {
  static SbPlugin plugin = {SB_PLUGIN_VERSION, SB_SIGHT, 0, "act, note", create, begin_tick, sense,
                            memory_bytes,      destroy};
  const char* fault = getenv("TEST_PLUGIN");
  if (is(fault, "crash")) abort();
  if (is(fault, "from-the-future")) plugin.version = 1000;
  if (is(fault, "senseless")) plugin.sense = NULL;
  return is(fault, "null") ? NULL : &plugin;
}
