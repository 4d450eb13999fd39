// Counts the test program's allocations. A sanitizer has its own operator new, and keeps it.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <string>

#include <gtest/gtest.h>

#include "bench/scenario/built_in.hpp"
#include "bench/sensors/registry.hpp"
#include "core/include/sensebench/senses.hpp"
#include "core/schedule/schedule.hpp"
#include "tests/support/play.hpp"

// Windows has no aligned_alloc().
#if !defined(__SANITIZE_ADDRESS__) && !defined(_WIN32)

namespace {

std::atomic<std::size_t> allocation_count = 0;

void* counted_allocation(std::size_t size, std::size_t alignment) {
  ++allocation_count;
  void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return counted_allocation(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t to) {
  return counted_allocation(size, static_cast<std::size_t>(to));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*to*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*to*/) noexcept { std::free(memory); }

namespace sensebench {
namespace {

/// Over the ticks after the first half second, by when every observer has looked and every target has sounded.
std::size_t steady_allocations(const test::Playback& play, Sense sense, const char* name,
                               std::unique_ptr<Schedule> schedule) {
  const Workers workers(1);
  const std::size_t at_start = allocation_count;
  const auto strategy = factory_for(sense, Spec::parse(name, "test")).make(*play.world, workers);
  EXPECT_GT(allocation_count, at_start);
  Looks looks;
  looks.percepts.reserve(100'000);  // The caller's own buffer.
  std::size_t when_steady = 0;
  for (const Frame& frame : play.frames) {
    if (frame.tick == 30) when_steady = allocation_count;
    schedule->tick(frame, *strategy, looks);
  }
  return allocation_count - when_steady;
}

void expect_no_steady_allocations(const test::Playback& play) {
  for (const char* name : {"batched", "coherent"}) {
    EXPECT_EQ(steady_allocations(play, Sense::kSight, name, make_every_tick()), 0U) << name;
    EXPECT_EQ(steady_allocations(play, Sense::kSight, name, make_deadline(0.1, {})), 0U) << name;
  }
  EXPECT_EQ(steady_allocations(play, Sense::kHearing, "wavefront", make_every_tick()), 0U);
}

TEST(SteadyTick, TheTunedStrategiesAllocateNothing) {
  expect_no_steady_allocations(test::Playback("agents = 400\nticks = 150"));
}

TEST(SteadyTick, NorDoTheyWithEveryFeatureOfTheRule) {
  const std::vector<BuiltInFile> scenarios = built_in_files("scenarios");
  std::string heist(std::ranges::find(scenarios, "heist", &BuiltInFile::name)->text);
  const std::string crowd = "agents = 1000";
  expect_no_steady_allocations(test::Playback(heist.replace(heist.find(crowd), crowd.size(), "agents = 400")));
}

TEST(SteadyTick, NorDoesTheLibrarysFrontDoor) {
  const test::Playback play("agents = 400\nticks = 300");
  const World& world = *play.world;
  Result<Senses> senses = Senses::create({world.level(), world.rule(), world.navmesh()});
  std::vector<AgentHandle> handles(play.frames[0].id_limit);
  for (const Agent& agent : play.frames[0].observers) handles[agent.id] = senses->add_agent({agent.kind});
  for (const Agent& agent : play.frames[0].targets) handles[agent.id] = senses->add_agent({agent.kind, false, true});
  std::size_t when_steady = 0;
  std::size_t events = 0;
  for (const Frame& frame : play.frames) {
    if (frame.tick == 30) when_steady = allocation_count;
    for (const auto* agents : {&frame.observers, &frame.targets}) {
      for (const Agent& agent : *agents) senses->set_pose(handles[agent.id], agent.feet, agent.gaze);
    }
    for (const Sound& sound : frame.sounds) senses->emit_sound(handles[frame.source_of(sound).id], sound.range_m);
    senses->emit_sound(frame.observers[frame.tick].feet + Vec3{0.7F, 0, 0}, 10);
    senses->update(1.0 / 60);
    events += senses->events().size();
  }
  EXPECT_EQ(allocation_count - when_steady, 0U);
  EXPECT_GT(events, 5000U);
}

TEST(SteadyTick, WavefrontHasRoomForManySoundsAtOnce) {
  const test::Playback play("agents = 400\ntargets = 1000\nticks = 150");
  EXPECT_EQ(steady_allocations(play, Sense::kHearing, "wavefront", make_every_tick()), 0U);
}

TEST(SteadyTick, WavefrontIsReadyForItsFirstSoundAfterASilence) {
  test::Playback play("agents = 400\nticks = 60");
  for (Frame& frame : play.frames) {
    if (frame.tick < 45) frame.sounds.clear();
  }
  EXPECT_EQ(steady_allocations(play, Sense::kHearing, "wavefront", make_every_tick()), 0U);
}

}  // namespace
}  // namespace sensebench

#endif
