/* The interface through which a shared library is a sight or hearing strategy of sensebench. It is C99, and C++ too.
 *
 * A plug-in defines sensebench_plugin(), at the end of this file, and links to nothing of sensebench's.
 * Metres, seconds and degrees; Y is up, right-handed; "in plan" means X and Z.
 *
 * How it grows: a library that was built against any version runs under every later sensebench. A new version only adds
 * fields at the end of the structs marked "Grows", which are never held in an array. The other structs never change. */

#ifndef SENSEBENCH_PLUGIN_H
#define SENSEBENCH_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SB_PLUGIN_VERSION 2

/* In place of an index: no door, no polygon. */
#define SB_NO_INDEX UINT32_MAX
/* In place of an observer's kind, in a ray query: what blocks sound. */
#define SB_SOUND_RAYS UINT32_MAX

enum { SB_SIGHT = 1, SB_HEARING = 2 };                       /* Senses, as bits. */
enum { SB_GRADE_NONE, SB_GRADE_SUSPICIOUS, SB_GRADE_ALERT }; /* A higher grade compares greater. */
enum { SB_SHAPE_CONE, SB_SHAPE_WEDGE };
enum { SB_BLOCKER_BOX, SB_BLOCKER_SPHERE, SB_BLOCKER_CAPSULE };
enum { SB_WALK_WHOLE, SB_WALK_PARTIAL, SB_WALK_OVERFLOW };

typedef struct SbVec3 {
  float x, y, z;
} SbVec3;

/* ---- The world, which holds from create() to destroy() ---- */

/* A cone takes range and angle in 3D, from the eye and about the gaze. A wedge takes them in plan, and reaches from the
 * observer's feet up to its height. Bounds are inclusive, and a zero direction is inside every angle. */
typedef struct SbZone {
  float range_m;
  float angle_deg; /* The full opening; up to 360. */
  float height_m;  /* Of a wedge. */
  uint32_t shape;
  uint32_t grade;
} SbZone;

/* The rest of a zone. Since version 2. */
typedef struct SbZoneBounds {
  /* Of a cone, or 0. With it, angle_deg bounds the bearing, atan2(|right|, forward), and this the elevation,
   * atan2(|up|, hypot(forward, right)), each as a full opening. Forward is the gaze, and right is level. */
  float vertical_angle_deg;
  /* The lose-sight bounds, which are at least the zone's own. For a target that the observer saw at its last look, a
   * point that no zone holds is tried again with these. */
  float keep_range_m, keep_angle_deg;
  uint32_t through_walls; /* 1 if nothing on the line matters to this zone. */
} SbZoneBounds;

/* What the level's groups do to one sense. Each wall on a line leaves a share of the range, and the shares multiply.
 * Taking one pool's hits in order from the observer, a hit less than thickness_m after the first hit of a wall belongs
 * to that wall. Since version 2. */
typedef struct SbWalls {
  const float* shares;   /* For each group of the level: 0 stops the sense, and 1 is no wall. */
  const uint32_t* pools; /* For each group of the level. */
  float thickness_m;
  uint32_t counts_groups; /* 1 if each group that is hit is one wall instead. */
  uint32_t max_walls;     /* Only this many count: those with the lowest shares. */
} SbWalls;

/* A sort of agent, and its rule. Agents never perceive themselves. Grows. */
typedef struct SbKind {
  const char* name;
  uint64_t layer;       /* On which others perceive it. */
  uint64_t sees_layers; /* It perceives a target whose layer shares a bit with these. */
  uint64_t hears_layers;

  /* An aim point is seen, at the grade of the first zone that holds it, if nothing blocks the segment from the eye.
   * A target is seen when min_points of them are, at their highest grade. */
  const SbZone* zones;
  const SbVec3* aim_points;  /* Right, up and forward from the target's feet; scale up by height_m / body_height_m. */
  const uint8_t* blocked_by; /* For each group of the level, 1 if it blocks this kind's sight. */
  uint32_t zone_count, aim_point_count, min_points;
  float dark_factor;  /* Every range is scaled by dark_factor + (1 - dark_factor) * the target's light. */
  float eye_height_m; /* SbAgent.eye has it already. */

  /* A sound travels straight from feet to feet if `direct` is 1 and nothing blocks sound between the eyes. Otherwise it
   * travels sqrt(walk^2 + rise^2): the shortest way in plan from feet to anchor, anchor and feet, and the difference in
   * height. Within alert_share of its range it alerts, and within its range it raises suspicion. */
  uint32_t direct;
  float alert_share;

  /* Since version 2. The walls on the line to an aim point scale the zones' ranges, and a body or a blocker hides it.
   */
  const SbZoneBounds* zone_bounds; /* One for each zone. */
  const uint8_t* aims_at_eye;      /* For each aim point, 1 if it is the target's eye instead. */
  uint64_t body_layers;            /* The layers whose capsules stop sight. A pair's own two never do. */
  SbWalls sight_walls;

  /* A sound travels the shorter of the way round and the straight distance over the walls' share. Its range is
   * multiplied by acuity, and then capped at max_range_m. */
  SbWalls sound_walls;
  uint32_t round_corners; /* 0 if there is no way round. */
  float acuity, max_range_m;
} SbKind;

typedef struct SbGroup {
  const char* name;
  const char* material;
  uint32_t door; /* While this door is open, the group stops nothing. */
  uint32_t blocks_sight, blocks_sound, blocks_walkers;
} SbGroup;

/* It blocks from either side. */
typedef struct SbTriangle {
  uint32_t corners[3]; /* Into SbLevel.vertices. */
  uint32_t group;
} SbTriangle;

/* Grows. */
typedef struct SbLevel {
  const SbVec3* vertices;
  const SbTriangle* triangles;
  const SbGroup* groups;
  const char* const* door_names;
  uint32_t vertex_count, triangle_count, group_count, door_count;
} SbLevel;

/* From `vertex` to the vertex of its polygon's next edge. */
typedef struct SbNavEdge {
  uint32_t vertex;
  uint32_t neighbour; /* The polygon across the whole edge. */
  uint32_t door;      /* While this door is shut, there is no way across. */
} SbNavEdge;

/* Convex in plan, and anticlockwise seen from above. */
typedef struct SbNavPolygon {
  uint32_t first_edge, edge_count;
} SbNavPolygon;

/* It may be empty when only sight is run, or no sound goes round corners. Grows. */
typedef struct SbNavMesh {
  const SbVec3* vertices;
  const SbNavEdge* edges;
  const SbNavPolygon* polygons;
  uint32_t vertex_count, edge_count, polygon_count;
} SbNavMesh;

/* Grows. */
typedef struct SbWorld {
  const SbLevel* level;
  const SbNavMesh* navmesh;
  const SbKind* const* kinds;
  uint32_t kind_count;
  float body_height_m, body_radius_m; /* The capsule of a standing target. */
} SbWorld;

/* ---- A frame, which holds until the next begin_tick() ---- */

/* Where an agent stands on the navmesh. Off it, the polygon is SB_NO_INDEX. */
typedef struct SbAnchor {
  uint32_t polygon;
  SbVec3 point;
} SbAnchor;

typedef struct SbAgent {
  uint32_t id;
  uint32_t generation; /* Changes when the id passes to another agent. */
  uint32_t kind;       /* Into SbWorld.kinds. */
  SbVec3 feet, eye;
  SbVec3 gaze; /* Of length 1, or zero. Forward is the gaze in plan, or +X if it has none; right is forward x up. */
  float height_m;
  float light; /* 0 to 1. */
  SbAnchor anchor;
} SbAgent;

/* Made at a target's feet. A target makes one a frame at most. */
typedef struct SbSound {
  uint32_t source; /* Into SbFrame.targets. */
  float range_m;
} SbSound;

/* A volume that stops sight. Sight ends when it touches a solid one, or when the lengths inside the others, each over
 * its see_through_m, add up to more than 1. Since version 2. */
typedef struct SbBlocker {
  uint32_t id;
  uint32_t shape;
  SbVec3 centre;
  SbVec3 size;         /* In full, along its own axes. A capsule's axis is its Y, and X is a round shape's diameter. */
  float rotation[4];   /* A unit quaternion: x, y, z, w. */
  float see_through_m; /* 0 for a solid one. */
} SbBlocker;

/* An agent may stand in both lists, with one id. From tick to tick the lists may change in length and order, and any
 * agent may jump anywhere. Grows. */
typedef struct SbFrame {
  double time_s;
  const SbAgent* observers;
  const SbAgent* targets;
  const SbSound* sounds;
  const uint8_t* open_doors; /* For each door of the level, 1 if it is open. */
  uint32_t observer_count, target_count, sound_count;
  uint32_t tick;
  uint32_t id_limit; /* Above every id in this frame; it never falls. */

  /* Since version 2. An emitter makes a sound and is no target: a bottle, an alarm, or an observer who shouts. Report
   * it by its id. */
  const SbBlocker* blockers;
  const SbAgent* emitters;
  const float* emitter_ranges_m; /* Of each one's sound. */
  uint32_t blocker_count, emitter_count;
} SbFrame;

/* ---- What sensebench offers ---- */

typedef struct SbSegment {
  SbVec3 from, to;
} SbSegment;

typedef struct SbHit {
  float fraction;    /* Along the segment; 1 if nothing is hit. */
  uint32_t triangle; /* SB_NO_INDEX if nothing is hit. */
} SbHit;

/* A partial walk ends as near as it can, as there is no way. After an overflow there may be one. */
typedef struct SbWalk {
  uint32_t status;
  float length_m; /* In plan, from anchor to anchor. */
} SbWalk;

typedef struct SbWork {
  uint64_t pairs_tested, rays, nodes, overflows;
} SbWork;

/* Use each host from one thread at a time. Queries go by the doors, bodies and blockers of the latest frame. Grows. */
typedef struct SbHost SbHost;
struct SbHost {
  const SbWorld* world;
  uint32_t sense;        /* SB_SIGHT or SB_HEARING: the one to compute. */
  uint32_t thread_count; /* The threads that the plug-in may use, the caller's among them. */
  SbHost* const* hosts;  /* One for each of those threads. Every call of the plug-in gets the first. */
  SbWork work;           /* Add your own work to it. The queries below add theirs. */

  /* The text after "name=" on the command line, or NULL. */
  const char* (*option)(SbHost* host, const char* name);
  /* In sense(), once for each pair that is perceived. SB_GRADE_NONE reports nothing. */
  void (*report)(SbHost* host, uint32_t observer_id, uint32_t target_id, uint32_t grade);
  /* Gives up: when the current call returns, the user sees `message`, and no other call follows. */
  void (*fail)(SbHost* host, const char* message);

  /* Rays against the walls that stop the sight of `kind`, or with SB_SOUND_RAYS all that a sound may meet. 1 is
   * blocked. As in the rule, a surface that the segment only lies on is no hit. */
  int (*blocked)(SbHost* host, uint32_t kind, SbVec3 from, SbVec3 to);
  void (*blocked_many)(SbHost* host, uint32_t kind, const SbSegment* segments, uint32_t count, uint8_t* blocked);
  SbHit (*first_hit)(SbHost* host, uint32_t kind, SbVec3 from, SbVec3 to);

  /* Detour's path, as a game would find it: not always the shortest. */
  SbWalk (*detour_walk)(SbHost* host, SbAnchor from, SbAnchor to);
  /* The length of the truly shortest way, or infinity if none is within limit_m. It is slow, and counts no work. */
  float (*shortest_walk)(SbHost* host, SbAnchor from, SbAnchor to, float limit_m);

  /* Since version 2. The share of the observer's range that is left at a point of the target: 1 on a clear line from
   * its eye, and 0 behind an opaque wall, a body or a blocker. */
  float (*sight_share)(SbHost* host, const SbAgent* observer, uint32_t target_id, SbVec3 point);
  /* The share of a sound's range that the walls between the two eyes leave. */
  float (*sound_share)(SbHost* host, const SbAgent* listener, const SbAgent* source);
  /* 1 if the plug-in reported this pair at the observer's last look, and both have been there ever since. */
  int (*saw)(SbHost* host, uint32_t observer_id, uint32_t target_id);
};

/* ---- What the plug-in offers. Every function but sense() may be NULL. Grows. ---- */

typedef struct SbPlugin {
  uint32_t version;    /* SB_PLUGIN_VERSION. */
  uint32_t senses;     /* SB_SIGHT, SB_HEARING or both. */
  uint32_t exact;      /* The senses in which it claims to have no defect, so that any defect fails the run. */
  const char* options; /* The names of its options, joined by commas, or NULL. */

  /* What it returns is the `state` of the other calls. */
  void* (*create)(SbHost* host);
  /* Once for each frame, in order. */
  void (*begin_tick)(void* state, SbHost* host, const SbFrame* frame);
  /* Reports what the observers at the `due` indices of frame->observers perceive. For sight, a schedule may call it any
   * number of times a tick. For hearing it is called once, with everyone due. */
  void (*sense)(void* state, SbHost* host, const SbFrame* frame, const uint32_t* due, uint32_t due_count);
  uint64_t (*memory_bytes)(void* state);
  void (*destroy)(void* state);
} SbPlugin;

#if defined(_WIN32)
#define SB_EXPORT __declspec(dllexport)
#else
#define SB_EXPORT __attribute__((visibility("default")))
#endif

/* The one symbol that a plug-in exports. What it returns must outlive the call. */
SB_EXPORT const SbPlugin* sensebench_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
