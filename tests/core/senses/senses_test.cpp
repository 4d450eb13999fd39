#include "core/include/sensebench/senses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sensebench/senses.h>

#include "core/base/random.hpp"
#include "core/mind/minds.hpp"

namespace sensebench {
namespace {

constexpr double kFrameS = 1.0 / 60;
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

void add_quad(Level& level, std::array<Vec3, 4> corners, std::uint32_t group) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  level.vertices.insert(level.vertices.end(), corners.begin(), corners.end());
  level.triangles.push_back({{first, first + 1, first + 2}, group});
  level.triangles.push_back({{first, first + 2, first + 3}, group});
}

/// A floor from -20 to 20, and a wall at x = 4 from its edge up to z = 0. A gate shuts the rest if `gated`.
SensesDef walled_yard(bool gated = false) {
  SensesDef def{.level = {.groups = {{"Yard"}, {.name = "Gate", .door = 0}}, .doors = {"Gate"}}};
  add_quad(def.level, {{{-20, 0, -20}, {-20, 0, 20}, {20, 0, 20}, {20, 0, -20}}}, 0);
  add_quad(def.level, {{{4, 0, -20}, {4, 3, -20}, {4, 3, 0}, {4, 0, 0}}}, 0);
  if (gated) add_quad(def.level, {{{4, 0, 0}, {4, 3, 0}, {4, 3, 20}, {4, 0, 20}}}, 1);
  def.rule.kinds[0].sight.zones = {{.range_m = 15, .angle_deg = 120}};
  return def;
}

/// A guard at the origin who faces +X, and a thief behind the wall.
struct GuardedYard {
  explicit GuardedYard(SensesDef def = walled_yard()) : made(Senses::create(std::move(def))) {
    if (!made) throw std::runtime_error(made.error());
    guard = made->add_agent({});
    thief = made->add_agent({.observes = false, .is_target = true, .pose = {.feet = {8, 0, -3}}});
  }

  /// The events of one type in that many updates.
  std::vector<Event> run(int ticks, Event::Type type) {
    std::vector<Event> events;
    for (int tick = 0; tick < ticks; ++tick) {
      EXPECT_TRUE(made->update(kFrameS));
      std::ranges::copy_if(made->events(), std::back_inserter(events),
                           [&](const Event& event) { return event.type == type; });
    }
    return events;
  }

  Result<Senses> made;
  AgentHandle guard;
  AgentHandle thief;
};

TEST(Senses, TellsWhomItGainsAndWhereItLostThemAndRemembersThat) {
  GuardedYard yard;
  Senses& senses = *yard.made;
  EXPECT_THAT(yard.run(30, Event::Type::kGained), testing::IsEmpty());
  senses.set_pose(yard.thief, {8, 0, 3}, {});
  const std::vector<Event> gained = yard.run(30, Event::Type::kGained);
  ASSERT_EQ(gained.size(), 1U);
  EXPECT_EQ(std::tuple(gained[0].observer, gained[0].target, gained[0].grade),
            std::tuple(yard.guard, yard.thief, Grade::kAlert));
  EXPECT_EQ(senses.seen_by(yard.guard).size(), 1U);

  senses.set_pose(yard.thief, {8, 0, -5}, {});
  const std::vector<Event> lost = yard.run(60, Event::Type::kLost);
  ASSERT_EQ(lost.size(), 1U);
  EXPECT_EQ(lost[0].last_known, (Vec3{8, 0, 3}));
  EXPECT_EQ(senses.last_known(yard.guard), (Vec3{8, 0, 3}));
  const LastSeen seen = senses.last_seen(yard.guard, yard.thief).value();
  EXPECT_EQ(seen.where, (Vec3{8, 0, 3}));
  EXPECT_NEAR(seen.age_s, 1.05, 0.06);
  std::array<LastSeen, 4> all;
  EXPECT_EQ(senses.recall(yard.guard, all), 1U);
  EXPECT_EQ(senses.recall(yard.guard, all, 2), 0U);

  // The alert wears off 2.5 s after the last sighting.
  EXPECT_THAT(yard.run(80, Event::Type::kAlertnessChanged), testing::IsEmpty());
  const std::vector<Event> calmed = yard.run(20, Event::Type::kAlertnessChanged);
  ASSERT_EQ(calmed.size(), 1U);
  EXPECT_EQ(std::pair(calmed[0].alertness, calmed[0].target), std::pair(Alertness::kPatrolling, yard.thief));
  EXPECT_TRUE(senses.forget(yard.guard, yard.thief));
  EXPECT_FALSE(senses.last_seen(yard.guard, yard.thief));
}

TEST(Senses, ReactsWithinTheWindowAtAnyFrameRateAndLooksOnlyAsOftenAsThatTakes) {
  Random random(3);
  for (const auto& [shortest_s, longest_s] : {std::pair(kFrameS, kFrameS), {1 / 144.0, 1 / 144.0}, {0.01, 0.025}}) {
    GuardedYard yard;
    Senses& senses = *yard.made;
    senses.update(3);  // As after loading.
    int looks = 0;
    int ticks = 0;
    const auto step = [&, low = shortest_s, high = longest_s] {
      const double dt_s = random.between(low, high);
      senses.update(dt_s);
      ++ticks;
      looks += senses.has_looked(yard.guard) ? 1 : 0;
      return dt_s;
    };
    for (int visit = 0; visit < 20; ++visit) {
      senses.set_pose(yard.thief, {8, 0, -3}, {});
      for (double left_s = random.between(3.0, 3.2); left_s > 0;) left_s -= step();
      ASSERT_EQ(senses.alertness(yard.guard), Alertness::kPatrolling);
      senses.set_pose(yard.thief, {8, 0, 3}, {});
      step();
      double reaction_s = 0;
      while (senses.alertness(yard.guard) != Alertness::kAlert && reaction_s < 1) reaction_s += step();
      EXPECT_THAT(reaction_s, testing::AllOf(testing::Ge(0.2), testing::Le(0.4)));
    }
    EXPECT_LT(looks, ticks / 3);
  }
}

// Senses works out a state only when a timer may have run out. Minds that are asked on every tick must agree.
TEST(Senses, AlertnessIsThatOfMindsThatAreAskedOnEveryTick) {
  Random random(5);
  for (int game = 0; game < 12; ++game) {
    SensesDef def = walled_yard();
    def.rule.kinds[0].sight.zones = {{.range_m = 4, .angle_deg = 120},
                                     {.range_m = 9, .angle_deg = 200, .grade = Grade::kSuspicious}};
    def.awareness = {.suspicious_s = random.between(0.01, 1.0),
                     .escalate_s = random.between(0.01, 1.5),
                     .alert_s = random.between(0.01, 1.0),
                     .least_delay_s = game % 3 == 0 ? 0 : 0.2};
    Result<Senses> senses = Senses::create(def);
    Minds minds(def.rule, def.awareness, def.loudest_m);
    Frame frame{.id_limit = 16};
    std::map<AgentHandle, AgentId> ids;
    for (AgentId id = 0; id < frame.id_limit; ++id) {
      ids[senses->add_agent({.is_target = id < 3})] = id;
      frame.observers.push_back({.id = id});
    }
    int changes = 0;
    for (int tick = 0; tick < 600; ++tick) {
      for (const auto& [agent, id] : ids) {
        Vec3& feet = frame.observers[id].feet;
        if (tick == 0 || random.chance(0.02)) feet = {random.between(-12.0F, 12.0F), 0, random.between(-12.0F, 12.0F)};
        senses->set_pose(agent, feet, {1, 0, 0});
        if (id < 3 && random.chance(0.02)) senses->emit_sound(agent, 10);
      }
      frame.targets.assign(frame.observers.begin(), frame.observers.begin() + 3);
      frame.time_s += kFrameS;
      senses->update(kFrameS);

      std::vector<std::uint32_t> looked;
      std::vector<Percept> seen;
      std::vector<Percept> heard;
      for (const auto& [agent, id] : ids) {
        if (!senses->has_looked(agent)) continue;
        looked.push_back(id);
        for (const Sighting& sighting : senses->seen_by(agent))
          seen.push_back({id, ids[sighting.target], sighting.grade});
      }
      for (const Event& event : senses->events()) {
        if (event.type == Event::Type::kHeard) heard.push_back({ids[event.observer], ids[event.target], event.grade});
        changes += event.type == Event::Type::kAlertnessChanged ? 1 : 0;
      }
      minds.see(frame, looked, seen);
      minds.hear(frame, heard);
      for (const auto& [agent, id] : ids) {
        ASSERT_EQ(senses->alertness(agent), minds.of(frame.observers[id]).acting(frame.time_s, def.awareness))
            << "game " << game << ", tick " << tick;
      }
    }
    EXPECT_GT(changes, 100);
  }
}

// From (8, -3) round the wall's end to the origin is 5 + 4 m, and a little more for the navmesh's margin.
TEST(Senses, HearsRoundACornerWithNoHelpAndNotThroughAShutGate) {
  GuardedYard yard(walled_yard(true));
  Senses& senses = *yard.made;
  const auto hears = [&](float range_m) {
    senses.emit_sound(yard.thief, range_m);
    return yard.run(1, Event::Type::kHeard).size();
  };
  EXPECT_EQ(hears(30), 0U);
  EXPECT_TRUE(senses.set_door(senses.find_door("Gate"), true));
  EXPECT_EQ(hears(8.9F), 0U);
  EXPECT_EQ(hears(10), 1U);

  const SoundHandle bottle = senses.emit_sound({8, 0, -3}, 25);
  const std::vector<Event> heard = yard.run(2, Event::Type::kHeard);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_EQ(std::tuple(heard[0].sound, heard[0].target, heard[0].grade, heard[0].last_known),
            std::tuple(bottle, AgentHandle{}, Grade::kAlert, Vec3{8, 0, -3}));
}

// A U of three polygons. The floor of the level is wider, so a bake would find a way of 9 m, and this one is 19.5 m.
TEST(Senses, TakesTheGamesDetourNavmesh) {
  constexpr unsigned short kNone = 0xFFFF;
  // Cells of 1 m from (-2, -6): a way from the origin out to z = 6, along to x = 8, and back to z = -3.
  const std::vector<unsigned short> vertices{0,  0, 0, 0, 0, 12, 0, 0, 14, 12, 0, 14, 12, 0, 12,
                                             12, 0, 0, 8, 0, 0,  8, 0, 12, 4,  0, 12, 4,  0, 0};
  const std::vector<unsigned short> polygons{0, 1, 8, 9, kNone, kNone, kNone, 1,     kNone, kNone, kNone, kNone,
                                             1, 2, 3, 4, 7,     8,     kNone, kNone, kNone, 2,     kNone, 0,
                                             6, 7, 4, 5, kNone, kNone, kNone, 1,     kNone, kNone, kNone, kNone};
  const std::array<unsigned short, 3> flags{1, 1, 1};
  const std::array<unsigned char, 3> areas{};
  dtNavMeshCreateParams params{.verts = vertices.data(),
                               .vertCount = 10,
                               .polys = polygons.data(),
                               .polyFlags = flags.data(),
                               .polyAreas = areas.data(),
                               .polyCount = 3,
                               .nvp = 6,
                               .bmin = {-2, 0, -6},
                               .bmax = {10, 1, 8},
                               .walkableHeight = 2,
                               .walkableRadius = 0.3F,
                               .walkableClimb = 0.4F,
                               .cs = 1,
                               .ch = 1};
  unsigned char* data = nullptr;
  int size = 0;
  ASSERT_TRUE(dtCreateNavMeshData(&params, &data, &size));
  const std::unique_ptr<dtNavMesh, decltype(&dtFreeNavMesh)> mesh(dtAllocNavMesh(), dtFreeNavMesh);
  ASSERT_TRUE(dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA)));

  SensesDef def = walled_yard();
  def.navmesh = from_detour(*mesh);
  GuardedYard yard(def);
  const float way_m = std::hypot(2.0F, 6.0F) + 4 + std::hypot(2.0F, 9.0F);
  for (const float margin_m : {-0.05F, 0.05F}) {
    yard.made->emit_sound(yard.thief, way_m + margin_m);
    EXPECT_EQ(yard.run(1, Event::Type::kHeard).size(), margin_m > 0 ? 1U : 0U);
  }
}

TEST(Senses, AStaleHandleOrANanIsAnErrorThatChangesNothing) {
  GuardedYard yard;
  Senses& senses = *yard.made;
  senses.set_pose(yard.thief, {8, 0, 3}, {});
  EXPECT_EQ(senses.set_pose(yard.thief, {kNotANumber, 0, 0}, {}).code, ErrorCode::kBadValue);
  EXPECT_EQ(senses.set_pose(yard.thief, {}, {0, kNotANumber, 0}).code, ErrorCode::kBadValue);
  EXPECT_EQ(senses.update(static_cast<double>(kNotANumber)).code, ErrorCode::kBadValue);
  EXPECT_FALSE(senses.emit_sound(yard.thief, kNotANumber));
  EXPECT_FALSE(senses.add_blocker({.size = {1, kNotANumber, 1}}));
  EXPECT_FALSE(senses.find_door("Hatch"));
  EXPECT_FALSE(senses.add_agent({.kind = 1}));
  EXPECT_THAT(senses.last_error().message, testing::HasSubstr("no such kind"));
  EXPECT_EQ(yard.run(1, Event::Type::kGained).size(), 1U);

  // The id goes to a newcomer, whom the guard must not take for the thief.
  senses.emit_sound(yard.thief, 20);
  EXPECT_TRUE(senses.remove_agent(yard.thief));
  const AgentHandle other = senses.add_agent({.is_target = true, .pose = {.feet = {8, 0, 3}}});
  EXPECT_EQ(senses.set_pose(yard.thief, {}, {}).code, ErrorCode::kStaleHandle);
  EXPECT_EQ(senses.remove_agent(yard.thief).code, ErrorCode::kStaleHandle);
  EXPECT_EQ(senses.remove_blocker({other.bits}).code, ErrorCode::kStaleHandle);
  EXPECT_EQ(senses.remove_agent({}).code, ErrorCode::kStaleHandle);
  EXPECT_EQ(senses.set_door({}, true).code, ErrorCode::kStaleHandle);
  senses.look_now();
  senses.update(kFrameS);
  std::vector<std::pair<Event::Type, AgentHandle>> told;
  for (const Event& event : senses.events()) told.emplace_back(event.type, event.target);
  EXPECT_THAT(told, testing::UnorderedElementsAre(std::pair(Event::Type::kLost, yard.thief),
                                                  std::pair(Event::Type::kGained, other)));
}

TEST(Senses, ADefinitionThatIsWrongIsToldItsField) {
  const auto error_of = [](const auto& spoil) {
    SensesDef def = walled_yard();
    spoil(def);
    return std::string(Senses::create(def).error());
  };
  EXPECT_THAT(error_of([](SensesDef& def) { def.level.triangles[2].corners[1] = 99; }),
              testing::StartsWith("level.triangles[2].corners"));
  EXPECT_THAT(error_of([](SensesDef& def) { def.level.vertices[0].y = kNotANumber; }),
              testing::StartsWith("level.vertices"));
  EXPECT_THAT(error_of([](SensesDef& def) { def.rule.kinds[0].sight.zones[0].angle_deg = kNotANumber; }),
              testing::StartsWith("rule.kinds[0].sight.zones[0].angle_deg"));
  EXPECT_THAT(error_of([](SensesDef& def) { def.latest_reaction_s = 0.1; }), testing::StartsWith("latest_reaction_s"));
  EXPECT_THAT(error_of([](SensesDef& def) { def.level.triangles.clear(); }),
              testing::HasSubstr("the navmesh has no polygon"));
  EXPECT_NE(error_of([](SensesDef& def) { def.navmesh = BakeSettings{.cell_m = kNotANumber}; }), "");
}

/// The events of 300 agents who jump about a yard with 2,000 posts.
std::vector<std::tuple<Event::Type, AgentHandle, AgentHandle>> events_of_a_crowd(ParallelFor jobs) {
  SensesDef def = walled_yard();
  def.parallel_for = jobs;
  Random random(5);
  const auto anywhere = [&] {
    const float x = random.between(-19.0F, 19.0F);
    return Vec3{x, 0, random.between(-19.0F, 19.0F)};
  };
  def.level.groups.push_back({.name = "Posts", .blocks_walkers = false});
  for (int post = 0; post < 2000; ++post) {
    const Vec3 at = anywhere();
    add_quad(def.level, {at, at + Vec3{0, 2, 0}, at + Vec3{0.05F, 2, 0.05F}, at + Vec3{0.05F, 0, 0.05F}}, 2);
  }
  Result<Senses> senses = Senses::create(def);
  std::vector<AgentHandle> agents;
  while (agents.size() < 300) agents.push_back(senses->add_agent({.is_target = agents.size() % 3 == 0}));
  std::vector<std::tuple<Event::Type, AgentHandle, AgentHandle>> events;
  for (int tick = 0; tick < 10; ++tick) {
    for (const AgentHandle agent : agents) {
      senses->set_pose(agent, anywhere(), {1, 0, 0});
      if (random.chance(0.05)) senses->emit_sound(agent, 8);
    }
    senses->update(kFrameS);
    for (const Event& event : senses->events()) events.emplace_back(event.type, event.observer, event.target);
  }
  return events;
}

#ifdef __linux__
TEST(Senses, StartsNoThreadOfItsOwn) {
  const auto threads = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
  if (threads() > 1) GTEST_SKIP() << "an earlier test has started threads; ctest runs this one alone";
  EXPECT_GT(events_of_a_crowd({}).size(), 1000U);
  EXPECT_EQ(threads(), 1);
}
#endif

TEST(Senses, GivesTheSameEventsOnTheGamesJobSystem) {
  int calls = 0;
  const auto run = [](std::size_t count, ParallelFor::Task task, void* context, void* user) {
    ++*static_cast<int*>(user);
    std::vector<std::jthread> threads;
    for (std::size_t index = 0; index < count; ++index) threads.emplace_back(task, index, context);
  };
  EXPECT_EQ(events_of_a_crowd({3, run, &calls}), events_of_a_crowd({}));
  EXPECT_GT(calls, 10);
}

TEST(SensesInC, TakesTheRuleDoorsAndBlockersAndSurvivesNulls) {
  const std::array<sbs_vec3, 4> gate{{{4, 0, -5}, {4, 3, -5}, {4, 3, 5}, {4, 0, 5}}};
  const std::array<std::uint32_t, 6> corners{0, 1, 2, 0, 2, 3};
  const sbs_group group{1, 1, 1, "Gate"};
  const sbs_zone zone{.range = 9, .angle = 60, .grade = SBS_GRADE_SUSPICIOUS};
  sbs_kind kind = sbs_default_kind();
  kind.zones = &zone, kind.zone_count = 1;
  sbs_def def = sbs_default_def();
  def.vertices = gate.data(), def.vertex_count = 4, def.corners = corners.data(), def.triangle_count = 2;
  def.groups = &group, def.group_count = 1, def.kinds = &kind, def.kind_count = 1;
  std::array<char, 12> error{};
  EXPECT_EQ(sbs_create(&def, error.data(), error.size()), nullptr);
  EXPECT_STREQ(error.data(), "the navmesh");
  kind.round_corners = 0;
  sbs_senses* senses = sbs_create(&def, nullptr, 0);
  ASSERT_NE(senses, nullptr);

  sbs_agent_def agent = sbs_default_agent();
  const sbs_handle guard = sbs_add_agent(senses, &agent);
  agent.observes = 0, agent.is_target = 1, agent.pose.feet.x = 8;
  const sbs_handle thief = sbs_add_agent(senses, &agent);
  sbs_sighting seen{};
  const auto sees = [&] {
    sbs_look_now(senses);
    EXPECT_EQ(sbs_update(senses, kFrameS), SBS_OK);
    return sbs_seen_by(senses, guard, &seen, 1) == 1;
  };
  EXPECT_FALSE(sees());
  EXPECT_EQ(sbs_set_door(senses, sbs_find_door(senses, "Gate"), 1), SBS_OK);
  EXPECT_TRUE(sees());
  EXPECT_EQ(std::pair(seen.target, seen.grade), std::pair(thief, std::int32_t{SBS_GRADE_SUSPICIOUS}));
  sbs_blocker crate = sbs_default_blocker();
  crate.centre = {2, 1.5F, 0};
  sbs_add_blocker(senses, &crate);
  EXPECT_FALSE(sees());
  sbs_last_seen last{};
  EXPECT_EQ(sbs_recall(senses, guard, ~std::uint64_t{0}, &last, 1), 1U);
  EXPECT_EQ(last.where.x, 8);

  EXPECT_EQ(sbs_set_pose(senses, guard, nullptr), SBS_BAD_VALUE);
  EXPECT_EQ(sbs_add_blocker(senses, nullptr), 0U);
  EXPECT_EQ(sbs_remove_agent(senses, 12345), SBS_STALE_HANDLE);
  EXPECT_EQ(sbs_update(nullptr, kFrameS), SBS_BAD_VALUE);
  sbs_destroy(senses);
}

}  // namespace
}  // namespace sensebench
