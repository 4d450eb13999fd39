/* sensebench::Senses in C99. Each call does what the one of that name in senses.hpp does. See docs/library.md.
 *
 * Every field has a fixed width, and a switch is an int32_t, so that other languages can copy the structs as they
 * stand. Start each definition from its sbs_default_*(), since zero is seldom a sensible value. */
#ifndef SENSEBENCH_SENSES_H
#define SENSEBENCH_SENSES_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define SBS_API __attribute__((visibility("default")))
#elif defined(SBS_BUILDING)
#define SBS_API __declspec(dllexport)
#else
#define SBS_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sbs_senses sbs_senses;

/* Of an agent, a blocker, a door or a sound. 0 names nothing. */
typedef uint64_t sbs_handle;

/* A call that returns an int32_t status gives one of these. */
enum { SBS_OK, SBS_STALE_HANDLE, SBS_BAD_VALUE, SBS_OUT_OF_MEMORY };
enum { SBS_GRADE_NONE, SBS_GRADE_SUSPICIOUS, SBS_GRADE_ALERT };
enum { SBS_PATROLLING, SBS_SUSPICIOUS, SBS_ALERT };
enum { SBS_GAINED, SBS_LOST, SBS_HEARD, SBS_ALERTNESS_CHANGED };
enum { SBS_BOX, SBS_SPHERE, SBS_CAPSULE };

typedef struct sbs_vec3 {
  float x, y, z;
} sbs_vec3;

typedef struct sbs_group {
  int32_t blocks_sight, blocks_sound, blocks_walkers;
  const char* door; /* The name of the door that it is part of, or NULL. */
} sbs_group;

typedef struct sbs_zone {
  float range, angle;
  int32_t grade;
  float vertical_angle;         /* 0 for a round cone. */
  float wedge_height;           /* 0 for a cone. */
  float keep_range, keep_angle; /* 0 for none. */
  int32_t through_walls;
} sbs_zone;

typedef struct sbs_aim_point {
  sbs_vec3 offset;
  int32_t at_eye;
} sbs_aim_point;

typedef struct sbs_walls {
  const float* shares;   /* One for each group, or NULL to go by the groups' switches. */
  const uint32_t* pools; /* One for each group, or NULL. */
  float ordinary_share;
  int32_t counts_groups;
  uint32_t most;
} sbs_walls;

typedef struct sbs_kind {
  uint64_t layer;
  uint64_t sees, bodies, hears; /* Masks of layers. */
  const sbs_zone* zones;        /* NULL for the default ones, and so for the aim points. */
  const sbs_aim_point* aim_points;
  uint32_t zone_count, aim_point_count, min_points;
  float eye_height, dark_factor;
  int32_t direct, round_corners;
  float alert_share, acuity, max_range;
  sbs_walls sight_walls, sound_walls;
} sbs_kind;

typedef void (*sbs_task)(size_t index, void* context);

typedef struct sbs_def {
  const sbs_vec3* vertices;
  const uint32_t* corners;         /* Three for each triangle. */
  const uint32_t* triangle_groups; /* One for each triangle, or NULL if all are of the first group. */
  const sbs_group* groups;         /* NULL for one solid group. */
  const sbs_kind* kinds;           /* NULL for one default kind. */
  uint32_t vertex_count, triangle_count, group_count, kind_count;

  const void* detour_navmesh; /* A dtNavMesh, or NULL to bake one with the next six. */
  float cell, cell_height, agent_radius, agent_height, max_climb, max_slope;

  double suspicious_s, escalate_s, alert_s, least_delay_s, most_delay_s, latest_reaction_s;
  double near_fill_s, far_fill_s, drain_s, suspicious_at; /* Of the detection meter, if it has one. */
  int32_t has_meter;
  float loudest;
  double memory_s;
  uint32_t memory_size;

  uint32_t threads;
  void (*parallel_for)(size_t count, sbs_task task, void* context, void* user);
  void* parallel_for_user;
} sbs_def;

typedef struct sbs_pose {
  sbs_vec3 feet, gaze;
  float height, light;
  int32_t has_eye;
  sbs_vec3 eye;
} sbs_pose;

typedef struct sbs_agent_def {
  uint32_t kind;
  int32_t observes, is_target;
  sbs_pose pose;
  void* user;
} sbs_agent_def;

typedef struct sbs_blocker {
  int32_t shape;
  sbs_vec3 centre, size;
  float qx, qy, qz, qw;
  float see_through;
} sbs_blocker;

typedef struct sbs_event {
  int32_t type, grade, alertness;
  sbs_vec3 last_known;
  sbs_handle observer, target, sound;
} sbs_event;

typedef struct sbs_sighting {
  sbs_handle target;
  sbs_vec3 where;
  int32_t grade;
} sbs_sighting;

typedef struct sbs_last_seen {
  sbs_handle target;
  double age_s;
  sbs_vec3 where;
} sbs_last_seen;

typedef struct sbs_cost {
  double anchors_ms, sight_ms, hearing_ms, minds_ms;
  uint64_t memory_bytes;
} sbs_cost;

SBS_API sbs_def sbs_default_def(void);
SBS_API sbs_kind sbs_default_kind(void);
SBS_API sbs_agent_def sbs_default_agent(void);
SBS_API sbs_pose sbs_default_pose(void);
SBS_API sbs_blocker sbs_default_blocker(void);

/* Copies all that it needs. If it fails it returns NULL, and writes as much of the reason as fits to `error`. */
SBS_API sbs_senses* sbs_create(const sbs_def* def, char* error, size_t error_size);
SBS_API void sbs_destroy(sbs_senses* senses);

SBS_API sbs_handle sbs_add_agent(sbs_senses* senses, const sbs_agent_def* def);
SBS_API int32_t sbs_remove_agent(sbs_senses* senses, sbs_handle agent);
SBS_API int32_t sbs_set_kind(sbs_senses* senses, sbs_handle agent, uint32_t kind);
SBS_API int32_t sbs_set_roles(sbs_senses* senses, sbs_handle agent, int32_t observes, int32_t is_target);
SBS_API int32_t sbs_set_pose(sbs_senses* senses, sbs_handle agent, const sbs_pose* pose);
SBS_API sbs_handle sbs_find_door(sbs_senses* senses, const char* name);
SBS_API int32_t sbs_set_door(sbs_senses* senses, sbs_handle door, int32_t open);
SBS_API sbs_handle sbs_add_blocker(sbs_senses* senses, const sbs_blocker* blocker);
SBS_API int32_t sbs_set_blocker(sbs_senses* senses, sbs_handle handle, const sbs_blocker* blocker);
SBS_API int32_t sbs_remove_blocker(sbs_senses* senses, sbs_handle handle);
SBS_API sbs_handle sbs_emit_sound(sbs_senses* senses, sbs_vec3 at, float range, uint32_t kind);
SBS_API sbs_handle sbs_emit_sound_from(sbs_senses* senses, sbs_handle source, float range);

SBS_API void sbs_look_now(sbs_senses* senses);
SBS_API int32_t sbs_update(sbs_senses* senses, double dt_s);

/* A call with `out` and `capacity` writes that many items at most, and returns how many it wrote. */
SBS_API size_t sbs_event_count(const sbs_senses* senses);
SBS_API size_t sbs_events(const sbs_senses* senses, size_t first, sbs_event* out, size_t capacity);
SBS_API size_t sbs_seen_by(const sbs_senses* senses, sbs_handle observer, sbs_sighting* out, size_t capacity);
/* Of the latest 256 at most. */
SBS_API size_t sbs_recall(const sbs_senses* senses, sbs_handle observer, uint64_t layers, sbs_last_seen* out,
                          size_t capacity);

SBS_API void* sbs_user_of(const sbs_senses* senses, sbs_handle agent);
SBS_API int32_t sbs_alertness(const sbs_senses* senses, sbs_handle observer);
SBS_API int32_t sbs_forget(sbs_senses* senses, sbs_handle observer, sbs_handle target);

/* These give 1 or 0. The last two write `out` only with a 1. */
SBS_API int32_t sbs_exists(const sbs_senses* senses, sbs_handle agent);
SBS_API int32_t sbs_is_on_navmesh(const sbs_senses* senses, sbs_handle agent);
SBS_API int32_t sbs_has_looked(const sbs_senses* senses, sbs_handle observer);
SBS_API int32_t sbs_last_known(const sbs_senses* senses, sbs_handle observer, sbs_vec3* out);
SBS_API int32_t sbs_find_last_seen(const sbs_senses* senses, sbs_handle observer, sbs_handle target,
                                   sbs_last_seen* out);

/* Why the latest call that failed did so. The text is never freed. */
SBS_API const char* sbs_last_error(const sbs_senses* senses);
SBS_API sbs_cost sbs_update_cost(const sbs_senses* senses);

#ifdef __cplusplus
}
#endif

#endif
